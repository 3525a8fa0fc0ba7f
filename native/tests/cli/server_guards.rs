//! Whom and what `gradbook notebook` refuses.

use std::os::unix::fs::symlink;

use crate::server_client::{Server, eventually};

const UPGRADE: [&str; 4] = [
    "Connection: Upgrade",
    "Upgrade: websocket",
    "Sec-WebSocket-Version: 13",
    "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==",
];
const ROUTES: [&str; 8] = [
    "GET /",
    "GET /site.json",
    "GET /api/files",
    "GET /api/files/a.ipynb",
    "PUT /api/files/a.ipynb",
    "DELETE /api/files/a.ipynb",
    "POST /api/move",
    "GET /api/kernel?notebook=a.ipynb",
];

#[track_caller]
fn assert_all_refused(server: &Server, routes: &[&str], headers: &[&str], status: u16) {
    for route in routes {
        let answer = server.bare(route, &[headers, &UPGRADE, &["If-Match: *"]].concat(), "");
        assert_eq!(answer.status, status, "{route} with {headers:?}");
        assert!(!answer.body.contains(&server.token));
    }
    assert_eq!(server.workspace.read("work/a.ipynb"), "{}");
}

#[test]
fn every_route_needs_the_token() {
    let server = Server::start();
    let (host, name) = (server.host(), format!("Cookie: gradbook-{}=", server.port));
    assert_all_refused(&server, &ROUTES, &[&host], 401);
    for wrong in [name.clone(), format!("{name}{}", &server.token[1..]), "Authorization: Bearer ".into()] {
        assert_all_refused(&server, &ROUTES, &[&host, &wrong], 401);
    }
    assert_all_refused(&server, &["GET /?token=", "GET /?token=wrong"], &[&host], 401);
    assert_eq!(
        server.bare("GET /api/files", &[&host, &format!("Authorization: Bearer {}", server.token)], "").status,
        200
    );
    assert_ne!(server.token, Server::start().token);
}

#[test]
fn the_token_moves_from_the_address_to_a_cookie() {
    let server = Server::start();
    let visit = format!("GET /?token={}&path=a.ipynb", server.token);
    let answer = server.bare(&visit, &[&server.host()], "");
    assert_eq!((answer.status, answer.header("location")), (303, "/?path=a.ipynb"));
    assert_eq!(
        answer.header("set-cookie"),
        format!("gradbook-{}={}; Path=/; HttpOnly; SameSite=Strict", server.port, server.token)
    );
    let by_link = server.bare(&visit, &[&server.host(), "Sec-Fetch-Site: cross-site"], "");
    assert_eq!((by_link.status, by_link.header("refresh")), (200, "0; url=/?path=a.ipynb"));
}

#[test]
fn the_browser_gets_a_token_that_works_once() {
    let server = Server::start_with(&["work"]);
    eventually(|| server.workspace.path("opened").exists() && server.workspace.read("opened").ends_with('\n'));
    let opened = server.workspace.read("opened");
    let token = opened.trim_end().strip_prefix(&format!("http://127.0.0.1:{}/?token=", server.port)).unwrap();
    let status = |path: &str| server.bare(&format!("GET {path}?token={token}"), &[&server.host()], "").status;
    assert_eq!([status("/api/files"), status("/"), status("/")], [401, 303, 401]);
}

#[test]
fn the_host_must_be_loopbacks() {
    let server = Server::start();
    for name in ["other.invalid", "localhost.other.invalid", "127.0.0.1.other.invalid"] {
        assert_all_refused(&server, &ROUTES, &[&format!("Host: {name}:{}", server.port), &server.cookie()], 403);
    }
    assert_eq!(server.bare("GET /", &["Host: localhost:9000", &server.cookie()], "").status, 200);
}

#[test]
fn the_origin_must_be_its_own() {
    let server = Server::start();
    let (host, cookie) = (server.host(), server.cookie());
    for origin in ["Origin: https://other.invalid", "Origin: null", "Origin: http://127.0.0.1:1"] {
        assert_all_refused(&server, &ROUTES, &[&host, &cookie, origin], 403);
    }
    assert_all_refused(&server, &ROUTES[2..], &[&host, &cookie, "Sec-Fetch-Site: same-site"], 403);
    let own = format!("Origin: http://127.0.0.1:{}", server.port);
    assert_eq!(server.request(ROUTES[7], &[&UPGRADE[..], &[&own]].concat(), "").status, 101);
}

#[test]
fn no_path_leads_outside_the_folder() {
    let server = Server::start();
    let workspace = &server.workspace;
    symlink("../private", workspace.path("work/link")).unwrap();
    symlink("..", workspace.path("work/up")).unwrap();
    symlink("../unborn", workspace.path("work/dangling")).unwrap();
    let before = workspace.files("");
    let absolute = workspace.path("private").to_str().unwrap().to_owned();
    for path in
        ["../private", "sub/../../private", &absolute, "link", "up/private", "up/new", "up/new/", "dangling", "."]
    {
        for spelling in [path.into(), path.replace('.', "%2e").replace('/', "%2F")] {
            for method in ["GET", "PUT", "DELETE"] {
                let answer = server.request(&format!("{method} /api/files/{spelling}"), &["If-Match: *"], "");
                assert_eq!(answer.status, 403, "{method} {spelling}");
            }
            assert_eq!(server.request(&format!("GET /api/kernel?notebook={spelling}"), &UPGRADE, "").status, 403);
            assert!([403, 404].contains(&server.get(&format!("/{spelling}")).status) || path == ".", "{spelling}");
        }
        assert_eq!([server.rename(path, "taken"), server.rename("a.ipynb", path)], [403, 403], "{path}");
    }
    assert_eq!((workspace.files(""), workspace.read("private")), (before, "secret".into()));
    assert_eq!(server.get("/api/files").json().as_array().unwrap().len(), 3);
}

#[test]
fn a_users_file_cannot_run_as_the_page() {
    let server = Server::start();
    for (name, media_type) in
        [("x.html", "application/octet-stream"), ("x.js", "application/octet-stream"), ("x.svg", "image/svg+xml")]
    {
        server.workspace.write(&format!("work/{name}"), "<script></script>");
        let answer = server.get(&format!("/api/files/{name}"));
        let headers =
            ["content-type", "content-security-policy", "x-content-type-options"].map(|name| answer.header(name));
        assert_eq!(headers, [media_type, "sandbox", "nosniff"]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn it_listens_on_loopback_alone() {
    let server = Server::start();
    let table = std::fs::read_to_string("/proc/net/tcp").unwrap();
    let port = format!(":{:04X}", server.port);
    let addresses: Vec<_> =
        table.lines().filter_map(|line| line.split_whitespace().nth(1)?.strip_suffix(&port)).collect();
    assert!(!addresses.is_empty() && addresses.iter().all(|&address| address == "0100007F"), "{addresses:?}");
}
