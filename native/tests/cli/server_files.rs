//! The page and the files that `gradbook notebook` serves.

use serde_json::json;

use crate::server_client::Server;

#[test]
fn it_serves_the_page_with_its_own_site_json() {
    let server = Server::start_with(&["work/sub/b.ipynb", "--no-browser", "--gpus", "2"]);
    assert_eq!(server.get("/").body, "<title>page</title>");
    let wasm = server.get("/kernel/kernel.wasm");
    assert_eq!([wasm.header("content-type"), wasm.header("cache-control")], ["application/wasm", "no-cache"]);
    assert_eq!(
        server.request("GET /kernel/kernel.wasm", &[&format!("If-None-Match: {}", wasm.header("etag"))], "").status,
        304
    );
    assert_eq!(server.get("/files/example.ipynb").status, 404);
    let folder = server.workspace.path("work/sub");
    let expected =
        json!({"native": true, "title": "sub", "folder": folder, "start": "b.ipynb", "gpus": 2, "files": []});
    assert_eq!(server.get("/site.json").json(), expected);
}

#[test]
fn a_bad_start_says_why() {
    let server = Server::start();
    let run = |arguments: &[&str]| server.workspace.run(&[&["notebook", "--no-browser"], arguments].concat());
    run(&["absent"]).failed(1, "cannot serve absent");
    run(&["private"]).failed(1, "neither a folder nor a notebook");
    run(&["--device", "cuda"]).failed(1, "cuda");
    run(&["--port", &server.port.to_string()]).failed(1, "cannot listen on port");
}

#[test]
fn the_listing_has_what_a_user_would_see() {
    let server = Server::start();
    server.workspace.write("work/.git/HEAD", "").write("work/__pycache__/a.pyc", "");
    let listing = server.get("/api/files").json();
    let rows: Vec<_> = listing
        .as_array()
        .unwrap()
        .iter()
        .map(|entry| json!([entry["path"], entry["folder"], entry["size"]]))
        .collect();
    assert_eq!(json!(rows), json!([["a.ipynb", false, 2], ["sub", true, 0], ["sub/b.ipynb", false, 2]]));
    assert_eq!(listing[0]["version"], server.get("/api/files/a.ipynb").header("etag"));
    assert_eq!([server.get("/api/files/absent").status, server.get("/api/files/sub").status], [404, 409]);
}

#[test]
fn a_write_needs_the_version_that_it_replaces() {
    let server = Server::start();
    let put = |header: &str, body: &str| server.request("PUT /api/files/new/%C3%A9%20%23.txt", &[header], body);
    assert_eq!([put("If-Match: *", "0").status, put("Accept: */*", "0").status], [412, 412]);
    let first = format!("If-Match: {}", put("If-None-Match: *", "1").header("etag"));
    assert_eq!(put("If-None-Match: *", "2").status, 412);
    let second = format!("If-Match: {}", put(&first, "3").header("etag"));
    assert_eq!(put(&first, "4").status, 412);
    assert_eq!(server.workspace.read("work/new/é #.txt"), "3");

    server.workspace.write("work/new/é #.txt", "from an editor");
    assert_eq!(put(&second, "5").status, 412);
    let large = "6".repeat(20 << 20);
    assert_eq!(put("If-Match: *", &large).status, 200);
    assert!(server.get("/api/files/new/%C3%A9%20%23.txt").body == large);
    assert_eq!(server.workspace.files("work/new"), ["é #.txt"]);
}

#[test]
fn moving_and_deleting_lose_nothing_unseen() {
    let server = Server::start();
    let status = |line: &str| server.request(line, &[], "").status;
    assert_eq!(status("PUT /api/files/empty/"), 200);
    assert!(server.workspace.path("work/empty").is_dir());
    let moves = [("a.ipynb", "sub/b.ipynb"), ("absent", "x"), ("sub", "sub/inner"), ("sub", "deep/sub")];
    assert_eq!(moves.map(|(from, to)| server.rename(from, to)), [409, 404, 400, 204]);
    assert_eq!(status("POST /api/move"), 400);

    server.workspace.write("work/deep/sub/.git/HEAD", "history");
    assert_eq!(status("DELETE /api/files/deep"), 409);
    assert_eq!(server.workspace.files("work"), ["a.ipynb", "deep/sub/.git/HEAD", "deep/sub/b.ipynb"]);
    std::fs::remove_dir_all(server.workspace.path("work/deep/sub/.git")).unwrap();
    assert_eq!(
        ["deep", "a.ipynb", "a.ipynb"].map(|path| status(&format!("DELETE /api/files/{path}"))),
        [204, 204, 404]
    );
    assert!(server.workspace.files("work").is_empty());
}
