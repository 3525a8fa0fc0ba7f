//! Draws made one after another on the host. On the twister they are those of NumPy's `RandomState`, and on PCG the
//! uniform, normal and integer draws are those of its `Generator`.

use super::Bits;
use crate::shape::Shape;
use crate::{DType, Device, Element, Result, Scalar, Tensor, bail, ensure};
use std::sync::LazyLock;

#[derive(Clone)]
pub struct Stream {
    pub bits: Bits,
    /// The polar method gives normal draws in pairs.
    pub spare_normal: Option<f64>,
}

/// Where the tail of Marsaglia and Tsang's ziggurat of 256 layers starts, and the area of a layer.
const TAIL: f64 = 3.654_152_885_361_009;
const LAYER_AREA: f64 = 0.004_928_673_233_974_655;

fn bell(x: f64) -> f64 {
    (-0.5 * x * x).exp()
}

/// The right edge of each layer. The base comes first, and the others follow from the top down.
static EDGES: LazyLock<[f64; 256]> = LazyLock::new(|| {
    let mut edges = [TAIL; 256];
    edges[0] = LAYER_AREA / bell(TAIL);
    for layer in (1..255).rev() {
        edges[layer] = (-2.0 * (LAYER_AREA / edges[layer + 1] + bell(edges[layer + 1])).ln()).sqrt();
    }
    edges
});

/// Past this, a count no longer fits an int64.
const MAX_COUNT: f64 = 9.2e18;

impl Stream {
    pub fn new(bits: Bits) -> Self {
        Self { bits, spare_normal: None }
    }

    /// A stream that is seeded from the engine's.
    pub fn from_engine() -> Self {
        let key = super::next_key();
        Self::new(Bits::pcg(&[key as u32, (key >> 32) as u32]))
    }

    fn normal(&mut self) -> f64 {
        if !self.bits.is_twister() {
            return self.ziggurat();
        }
        self.spare_normal.take().unwrap_or_else(|| {
            loop {
                let (x, y) = (2.0 * self.bits.unit() - 1.0, 2.0 * self.bits.unit() - 1.0);
                let square = x * x + y * y;
                if square < 1.0 && square != 0.0 {
                    let scale = (-2.0 * square.ln() / square).sqrt();
                    self.spare_normal = Some(scale * x);
                    break scale * y;
                }
            }
        })
    }

    fn ziggurat(&mut self) -> f64 {
        let edges = &*EDGES;
        loop {
            let word = self.bits.next_u64();
            let (layer, fraction) = (word as usize & 0xff, (word >> 9) & (u64::MAX >> 12));
            let size = fraction as i64 as f64 * (edges[layer] / (1u64 << 52) as f64);
            let signed = |size: f64, bit: u64| f64::from_bits(size.to_bits() ^ bit << 63);
            let inner = [TAIL, 0.0].get(layer).copied().unwrap_or_else(|| edges[layer - 1]);
            if size < inner {
                return signed(size, word >> 8);
            }
            if layer == 0 {
                loop {
                    let (beyond, height) = (self.exponential() / TAIL, self.exponential());
                    if 2.0 * height > beyond * beyond {
                        return signed(TAIL + beyond, fraction >> 8);
                    }
                }
            }
            if (bell(inner) - bell(edges[layer])) * self.bits.unit() + bell(edges[layer]) < bell(size) {
                return signed(size, word >> 8);
            }
        }
    }

    fn exponential(&mut self) -> f64 {
        -(1.0 - self.bits.unit()).ln()
    }

    /// With a scale of 1, by Marsaglia and Tsang's method, or below a shape of 1 by Ahrens and Dieter's.
    fn gamma(&mut self, shape: f64) -> f64 {
        if shape == 0.0 || shape == 1.0 {
            return if shape == 0.0 { 0.0 } else { self.exponential() };
        }
        if shape < 1.0 {
            loop {
                let (unit, budget) = (self.bits.unit(), self.exponential());
                let excess = if unit <= 1.0 - shape { 0.0 } else { -((1.0 - unit) / shape).ln() };
                let x = (unit.min(1.0 - shape) + shape * excess).powf(1.0 / shape);
                if x <= budget + excess {
                    return x;
                }
            }
        }
        let center = shape - 1.0 / 3.0;
        loop {
            let x = self.normal();
            let root = 1.0 + x / (9.0 * center).sqrt();
            if root > 0.0 {
                let (cube, unit) = (root * root * root, self.bits.unit());
                if unit < 1.0 - 0.0331 * x.powi(4) || unit.ln() < 0.5 * x * x + center * (1.0 - cube + cube.ln()) {
                    return center * cube;
                }
            }
        }
    }

    /// By Jöhnk's method where both shapes are small, since the gamma draws could then both be 0.
    fn beta(&mut self, a: f64, b: f64) -> f64 {
        if a <= 1.0 && b <= 1.0 {
            loop {
                let (x, y) = (self.bits.unit().ln() / a, self.bits.unit().ln() / b);
                if x.exp() + y.exp() <= 1.0 {
                    return 1.0 / (1.0 + (y - x).exp());
                }
            }
        }
        let (x, y) = (self.gamma(a), self.gamma(b));
        x / (x + y)
    }

    /// By multiplying uniform draws, or from a mean of 10 by Hörmann's transformed rejection.
    fn poisson(&mut self, mean: f64) -> f64 {
        if mean < 10.0 {
            let (floor, mut product, mut count) = ((-mean).exp(), 1.0, 0.0);
            while mean > 0.0 && {
                product *= self.bits.unit();
                product > floor
            } {
                count += 1.0;
            }
            return count;
        }
        let b = 0.931 + 2.53 * mean.sqrt();
        let a = -0.059 + 0.02483 * b;
        loop {
            let (u, v) = (self.bits.unit() - 0.5, self.bits.unit());
            let margin = 0.5 - u.abs();
            let count = ((2.0 * a / margin + b) * u + mean + 0.43).floor();
            let height = || v.ln() + (1.1239 + 1.1328 / (b - 3.4)).ln() - (a / (margin * margin) + b).ln();
            let is_possible = count >= 0.0 && (margin >= 0.013 || v <= margin);
            if (margin >= 0.07 && v <= 0.9277 - 3.6224 / (b - 2.0))
                || (is_possible && height() <= count * mean.ln() - mean - libm::lgamma(count + 1.0))
            {
                return count;
            }
        }
    }

    /// By inversion, once splitting at the median trial has brought the mean under 30.
    fn binomial(&mut self, trials: f64, chance: f64) -> f64 {
        if chance > 0.5 {
            return trials - self.binomial(trials, 1.0 - chance);
        }
        if trials == 0.0 || chance == 0.0 {
            return 0.0;
        }
        if trials * chance > 30.0 {
            let half = (trials / 2.0).floor() + 1.0;
            let median = self.beta(half, trials + 1.0 - half);
            return if median >= chance {
                self.binomial(half - 1.0, chance / median)
            } else {
                half + self.binomial(trials - half, (chance - median) / (1.0 - median))
            };
        }
        let (mut unit, mut count, mut mass) = (self.bits.unit(), 0.0, (trials * (-chance).ln_1p()).exp());
        while unit > mass && mass > 0.0 && count < trials {
            unit -= mass;
            count += 1.0;
            mass *= (trials - count + 1.0) * chance / (count * (1.0 - chance));
        }
        count
    }

    fn one(&mut self, name: &str, parameters: &[f64]) -> Result<f64> {
        let is_size = |value: f64| (0.0..MAX_COUNT).contains(&value);
        let is_chance = |value: f64| (0.0..=1.0).contains(&value);
        Ok(match (name, parameters) {
            ("gamma", &[shape]) if is_size(shape) => self.gamma(shape),
            ("beta", &[a, b]) if is_size(a) && is_size(b) && a * b > 0.0 => self.beta(a, b),
            ("poisson", &[mean]) if is_size(mean) => self.poisson(mean),
            ("binomial", &[trials, chance]) if is_size(trials) && is_chance(chance) => {
                self.binomial(trials.floor(), chance)
            }
            ("gamma_poisson", &[shape, scale]) if is_size(shape) && is_size(scale * shape.max(1.0) * 100.0) => {
                let mean = self.gamma(shape) * scale;
                self.poisson(mean)
            }
            _ => bail!(Value, "{name}: cannot draw with the parameters {parameters:?}"),
        })
    }

    /// float64 draws on the host. The parameters broadcast to `shape`.
    pub fn draw(&mut self, name: &str, parameters: &[Tensor], shape: &[usize]) -> Result<Tensor> {
        let all = 0..room_for(shape)?;
        let draws: Vec<f64> = match (name, parameters) {
            ("unit", []) => all.map(|_| self.bits.unit()).collect(),
            ("unit32", []) => all.map(|_| f64::from(self.bits.next_u32() >> 8) / f64::from(1 << 24)).collect(),
            ("normal", []) => all.map(|_| self.normal()).collect(),
            ("exponential", []) => all.map(|_| self.exponential()).collect(),
            _ => {
                let columns = parameters.iter().map(|parameter| each_of(parameter, shape));
                let mut columns = columns.collect::<Result<Vec<_>>>()?;
                let mut row = vec![0.0; columns.len()];
                let draws = all.map(|_| {
                    row.iter_mut().zip(columns.iter_mut().flat_map(Iterator::next)).for_each(|(to, from)| *to = from);
                    self.one(name, &row)
                });
                draws.collect::<Result<_>>()?
            }
        };
        Tensor::from_slice(&draws, shape, Device::Host)
    }

    /// int64 draws on the host, from `least` to `most`, which broadcast to `shape`.
    pub fn integers(&mut self, least: &Tensor, most: &Tensor, shape: &[usize]) -> Result<Tensor> {
        let mut draws = vec![0; room_for(shape)?];
        for (draw, (least, most)) in draws.iter_mut().zip(each_of::<i64>(least, shape)?.zip(each_of(most, shape)?)) {
            ensure!(least <= most, Value, "randint: low must be less than high");
            *draw = least.wrapping_add_unsigned(self.bits.up_to(most.abs_diff(least)));
        }
        Tensor::from_slice(&draws, shape, Device::Host)
    }

    /// The int64 numbers below `count`, shuffled from the last one down.
    pub fn permutation(&mut self, count: usize) -> Result<Tensor> {
        let mut order: Vec<i64> = (0..room_for(&[count])? as i64).collect();
        for last in (1..count).rev() {
            order.swap(last, self.bits.masked(last as u64) as usize);
        }
        Tensor::from_slice(&order, &[count], Device::Host)
    }
}

/// A parameter's value for each draw. A single value is not spread out in memory.
fn each_of<T: Element>(parameter: &Tensor, shape: &[usize]) -> Result<impl Iterator<Item = T> + use<T>> {
    let spread = parameter.detach().broadcast(shape)?;
    let values: Vec<T> = if parameter.len() == 1 { parameter } else { &spread }.to_vec()?;
    let step = usize::from(values.len() > 1);
    Ok((0..spread.len()).map(move |at| values[at * step]))
}

/// The number of elements, unless they would not fit in memory.
fn room_for(shape: &[usize]) -> Result<usize> {
    Ok(Tensor::full(Scalar::Int(0), DType::F64, &Shape::from_slice(shape), Device::Host)?.len())
}
