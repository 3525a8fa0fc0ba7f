//! Draws scenes and reads the SVG back.

use base64::prelude::*;
use gradbook_figures::{bin_counts, bin_edges, parse_color, render_svg, view_limits};
use quick_xml::Reader;
use quick_xml::events::Event;
use serde_json::{Value, json};

const BLUE: &str = "#1f77b4";

fn bytes(values: &[f64]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn pack(values: &[f64]) -> String {
    BASE64_STANDARD.encode(bytes(values))
}

fn line(x: &[f64], y: &[f64]) -> Value {
    json!({"line": {"points": [pack(x), pack(y)], "fractional": [false, false], "stroke": {"color": "C0", "width": 1.5}}})
}

fn scatter(x: &[f64], y: &[f64]) -> Value {
    json!({"scatter": {
        "points": [pack(x), pack(y)], "shape": "circle", "areas": pack(&[4.0]), "faces": {"listed": ["r"]}, "edge_width": 1,
    }})
}

fn figure(artists: &[Value]) -> Value {
    json!({
        "size": [460.8, 345.6], "face": "w", "crop": false, "rulers": [{}, {}],
        "spacing": {"fractions": {"left": 0.125, "right": 0.9, "bottom": 0.11, "top": 0.88, "wspace": 0.2, "hspace": 0.2}},
        "axes": [{
            "cell": [[0, 1, 1], [0, 1, 1]], "axis": [{"ruler": 0}, {"ruler": 1, "tick_text": {"size": 10}}],
            "face": "w", "framed": true, "spines": [true, true, true, true], "artists": artists, "under_grid": 0,
        }],
    })
}

/// Draws a scene, and checks that the result is well-formed and has only finite numbers.
fn draw(scene: &Value) -> String {
    let svg = render_svg(&scene.to_string()).unwrap();
    let mut reader = Reader::from_str(&svg);
    while reader.read_event().unwrap() != Event::Eof {}
    assert!(svg.contains("<image") || !(svg.contains("NaN") || svg.contains("inf")), "{scene}");
    svg
}

fn between<'a>(text: &'a str, open: &str, close: &str) -> Vec<&'a str> {
    text.split(open).skip(1).map(|rest| rest.split(close).next().unwrap()).collect()
}

fn texts(svg: &str) -> Vec<String> {
    let content = |element: &str| {
        element.split('>').skip(1).map(|part| part.split('<').next().unwrap()).collect::<Vec<_>>().join("^")
    };
    between(svg, "<text", "</text")
        .into_iter()
        .map(|element| content(element).trim_end_matches('^').to_owned())
        .collect()
}

fn y_labels(y: [f64; 2], log: bool) -> String {
    let mut scene = figure(&[line(&[0.0, 1.0], &y)]);
    scene["rulers"][1]["log"] = json!(log);
    texts(&draw(&scene)).join(" ")
}

fn line_path(svg: &str) -> &str {
    between(svg, "<path d=\"", "/>").into_iter().find(|path| path.contains(BLUE)).unwrap().split('"').next().unwrap()
}

#[test]
fn linear_ticks_are_round_and_short() {
    for (y, labels) in [
        ([0.0, 1.0], "0.0 0.2 0.4 0.6 0.8 1.0"),
        ([-1.0, 1.0], "−1.00 −0.75 −0.50 −0.25 0.00 0.25 0.50 0.75 1.00"),
        ([0.0, 60000.0], "0 10000 20000 30000 40000 50000 60000"),
        ([0.0, 5e6], "0 1 2 3 4 5 1e6"),
        ([1e6, 1e6 + 5.0], "0 1 2 3 4 5 +1e6"),
        ([2.0, 2.0], "1.900 1.925 1.950 1.975 2.000 2.025 2.050 2.075 2.100"),
        ([f64::NAN; 2], "0.0 0.2 0.4 0.6 0.8 1.0"),
    ] {
        assert_eq!(y_labels(y, false), labels);
    }
}

#[test]
fn log_ticks_suit_the_range() {
    assert_eq!(y_labels([0.01, 10.0], true), "10^−2 10^−1 10^0 10^1");
    assert_eq!(y_labels([1e-12, 1e12], true), "10^−12 10^−9 10^−6 10^−3 10^0 10^3 10^6 10^9 10^12");
    assert_eq!(y_labels([0.5, 2.3], true), "6 × 10^−1 10^0 2 × 10^0");
    assert_eq!(y_labels([2.1, 2.6], true), "2.1 2.2 2.3 2.4 2.5 2.6");
}

#[test]
fn a_line_breaks_where_it_is_not_finite() {
    let y = [0.0, 1.0, f64::NAN, 1.0, 0.0, f64::INFINITY, 0.0, 1.0];
    let x: Vec<f64> = (0..8).map(f64::from).collect();
    let svg = draw(&figure(&[line(&x, &y)]));
    assert_eq!(line_path(&svg).replace(|character: char| !character.is_alphabetic(), ""), "MLMLML");
}

#[test]
fn a_million_points_stay_small_and_keep_their_spike() {
    let mut random = fastrand::Rng::with_seed(1);
    let x: Vec<f64> = (0..1_000_000).map(f64::from).collect();
    let mut y: Vec<f64> = x.iter().map(|_| random.f64()).collect();
    y[654_321] = 10.0;
    let svg = draw(&figure(&[line(&x, &y), scatter(&x, &y)]));
    assert!(svg.len() < 500_000, "{} bytes", svg.len());
    // The top of the data, a margin below the top of the axes.
    assert!(line_path(&svg).contains(" 53.57 "));
}

#[test]
fn any_numbers_give_a_figure() {
    let awkward = [0.0, 1.0, -1.0, 1.0 + 1e-12, 1e-320, 1e-290, 1e18, f64::MAX, f64::MIN, f64::NAN, f64::INFINITY];
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..2000 {
        let count = random.usize(0..4);
        let mut pick = |count| -> Vec<f64> { (0..count).map(|_| awkward[random.usize(..awkward.len())]).collect() };
        let (x, y, limits) = (pick(count), pick(count), pick(2));
        let bars = json!({"bars": {
            "sides": [pack(&x), pack(&y)], "bases": pack(&y), "tips": pack(&x), "horizontal": false, "faces": {"listed": ["g"]},
        }});
        let mut scene = figure(&[line(&x, &y), scatter(&x, &y), bars]);
        scene["rulers"][1]["log"] = json!(random.bool());
        scene["size"][1] = json!([1.0, 60.0, 400.0][random.usize(..3)]);
        scene["crop"] = json!(random.bool());
        if random.bool() && limits.iter().all(|limit| limit.is_finite()) {
            scene["rulers"][1]["limits"] = json!(limits);
        }
        draw(&scene);
        for (start, end) in view_limits(&scene.to_string()).unwrap() {
            assert!((end - start).is_normal(), "{start} to {end} for {scene}");
        }
    }
}

#[test]
fn text_is_escaped() {
    let mut scene = figure(&[]);
    scene["title"] = json!({"text": "</text><b>&\u{0}", "size": 12});
    assert_eq!(texts(&draw(&scene)).last().unwrap(), "&lt;/text&gt;&lt;b&gt;&amp;\u{fffd}");
}

#[test]
fn a_legend_avoids_the_line() {
    let left_edge = |y: [f64; 2]| -> f64 {
        let mut scene = figure(&[line(&[0.0, 1.0], &y)]);
        scene["axes"][0]["legend"] = json!({"entries": [{"label": "loss"}], "size": 10, "columns": 1, "framed": true});
        between(&draw(&scene), "<text x=\"", "\"").last().unwrap().parse().unwrap()
    };
    assert!(left_edge([1.0, 0.0]) > 350.0);
    assert!(left_edge([0.0, 1.0]) < 100.0);
}

#[test]
fn an_image_is_a_png_of_mapped_colours() {
    let image = json!({"image": {
        "values": pack(&[-5.0, 0.5, 9.0, f64::NAN]), "shape": [2, 2, 1], "full": 1, "alpha": 1,
        "norm": {"colormap": "gray_r", "vmin": 0, "vmax": 1}, "edges": [[-0.5, 1.5], [-0.5, 1.5]],
    }});
    let file = BASE64_STANDARD.decode(between(&draw(&figure(&[image])), "base64,", "\"")[0]).unwrap();
    let mut pixels = [0; 16];
    png::Decoder::new(std::io::Cursor::new(file)).read_info().unwrap().next_frame(&mut pixels).unwrap();
    assert_eq!(pixels.as_chunks().0, [[255; 4], [127, 127, 127, 255], [0, 0, 0, 255], [0; 4]]);
}

#[test]
fn a_bad_scene_is_an_error() {
    assert!(render_svg("{").unwrap_err().contains("invalid figure"));
    for (pointer, value, message) in [
        ("/size/0", json!(0), "sides"),
        ("/face", json!("blurple"), "not a colour"),
        ("/axes/0/axis/0/ruler", json!(2), "ruler"),
        ("/axes/0/cell/0", json!([1, 2, 1]), "grid"),
        ("/axes/0/artists", json!([line(&[1.0], &[])]), "same length"),
    ] {
        let mut scene = figure(&[]);
        *scene.pointer_mut(pointer).unwrap() = value;
        assert!(render_svg(&scene.to_string()).unwrap_err().contains(message), "{pointer}");
    }
}

#[test]
fn colours_have_many_spellings() {
    for (spec, hex) in [
        ("C11", "#ff7f0eff"),
        ("tab:green", "#2ca02cff"),
        ("m", "#bf00bfff"),
        ("0.2", "#333333ff"),
        ("SteelBlue", "#4682b4ff"),
        ("#f008", "#ff000088"),
        ("none", "#00000000"),
    ] {
        assert_eq!(parse_color(spec).unwrap(), hex);
    }
}

#[test]
fn the_last_bin_includes_its_high_edge() {
    let values = bytes(&[0.0, 1.0, 2.0, f64::NAN]);
    let edges = bin_edges(&values, 2).unwrap();
    assert_eq!(edges, [0.0, 1.0, 2.0]);
    assert_eq!(bin_counts(&values, &bytes(&edges)).unwrap(), [1.0, 2.0]);
    assert!(bin_counts(&values, &bytes(&[1.0, 0.0])).is_err());
}
