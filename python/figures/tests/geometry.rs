//! Checks contours and round values against what must hold for any input.

use gradbook_figures::{Contours, Field, Rounding};
use kurbo::{BezPath, Shape};

fn field(heights: &[f64], columns: usize) -> Field {
    let (x, y) = (0..heights.len()).map(|at| ((at % columns) as f64, (at / columns) as f64)).unzip();
    Field::new(x, y, heights.to_vec(), columns)
}

fn paths(contours: &Contours) -> Vec<BezPath> {
    let mut paths = vec![BezPath::new(); contours.ends.len()];
    for (at, code) in contours.codes.iter().enumerate() {
        let path = &mut paths[contours.ends.partition_point(|end| *end <= at as f64)];
        match *code as u8 {
            1 => path.move_to((contours.x[at], contours.y[at])),
            2 => path.line_to((contours.x[at], contours.y[at])),
            _ => path.close_path(),
        }
    }
    paths
}

#[test]
fn a_peak_has_one_closed_line_halfway_up() {
    let found = field(&[0.0, 0.0, 0.0, 0.0, 2.0, 0.0, 0.0, 0.0, 0.0], 3).contours(&[1.0], false).unwrap();
    assert_eq!(found.codes, [1.0, 2.0, 2.0, 2.0, 79.0]);
    assert_eq!(paths(&found)[0].area(), 0.5);
}

#[test]
fn a_slope_has_one_open_line() {
    let found = field(&[0.0, 4.0, 0.0, 4.0, 0.0, 4.0], 2).contours(&[1.0], false).unwrap();
    assert_eq!((found.x, found.codes), (vec![0.25; 3], vec![1.0, 2.0, 2.0]));
}

#[test]
fn bands_cover_each_known_cell_once() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..300 {
        let (rows, columns) = (random.usize(2..7), random.usize(2..7));
        let height = |_| if random.u8(..10) == 0 { f64::NAN } else { f64::from(random.u8(..5)) };
        let heights: Vec<f64> = (0..rows * columns).map(height).collect();
        let bands = paths(&field(&heights, columns).contours(&[-1.0, 1.0, 2.5, 4.0], true).unwrap());
        for _ in 0..30 {
            let (x, y) = (random.f64() * (columns - 1) as f64, random.f64() * (rows - 1) as f64);
            let corners = [0, 1, columns, columns + 1].map(|step| heights[y as usize * columns + x as usize + step]);
            let covering = bands.iter().filter(|band| band.winding((x, y).into()) % 2 != 0).count();
            assert_eq!(covering, usize::from(corners.iter().all(|z| z.is_finite())), "{x}, {y} in {heights:?}");
        }
    }
}

#[test]
fn round_values_cover_any_range() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..2000 {
        let size = 10f64.powi(random.i32(-200..200));
        let low = (random.f64() - 0.5) * size;
        let (high, intervals) = (low + size * 10f64.powi(random.i32(-7..1)), random.u32(1..10));
        let steps = vec![1.0, 2.0, 2.5, 5.0, 10.0];
        let values = Rounding { range: [low, high], intervals, steps, integer: false, fewest: 2 }.values();
        let slack = (high - low) * 1e-6;
        assert!(values[0] <= low + slack && values[values.len() - 1] >= high - slack, "{values:?}");
        assert!(values.len() <= intervals.max(4) as usize + 3, "{values:?}");
    }
}
