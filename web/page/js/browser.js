// Everything that src/ui/browser.rs calls.

export { SocketConnection } from "./connection/socket.js";
export { WorkerConnection } from "./connection/worker.js";
export { Editor } from "./editor/editor.js";
export { decorate, sanitise } from "./html.js";
export { keepOffline } from "./offline.js";
export { BrowserStore } from "./store/indexed.js";
export { keepDraftsFor, preference, setPreference, storeDraft, takeDraft } from "./store/preferences.js";
export { ServerStore } from "./store/server.js";
export * from "./transfer.js";
