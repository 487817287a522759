//! The escape time of f(z) = (z/2)cos²(πz/2) + (3z+1)sin²(πz/2), which is the Collatz step on the integers.
//! Mirrors `shaders/fractal.wgsl`, in f64.
//!
//! It is worked out as z/2 + (5z/2 + 1)sin²(πz/2), which loses no digits near the even numbers.

mod plate;
pub mod shader;

pub use plate::Plate;

use super::{Limit, Viewport};
use std::f64::consts::{FRAC_PI_2, PI};

pub const ITERATIONS: Limit = Limit { noun: "a number of iterations", range: 1.0..=1e5 };
pub const RADIUS: Limit = Limit { noun: "a radius", range: 1e-3..=1e100 };
pub const ENDINGS: &[&str] = &["png", "npy"];

pub const DEFAULT_VIEWPORT: Viewport = Viewport { center: [1.5, 0.0], width: 8.0 };

/// Further than this from the real axis, f(z) is beyond every radius, and soon beyond what an f64 holds.
const FARTHEST_IMAGINARY: f64 = 100.0;

/// Nearer than this to 0, |f(z)| < 0.82 |z|, so nothing escapes.
const TRAP: f64 = 0.1;

pub fn step([x, y]: [f64; 2]) -> [f64; 2] {
    // sin² repeats every 2. Taking that off is exact, where multiplying by π first would not be.
    let (sin, cos) = (FRAC_PI_2 * (x - 2.0 * (x / 2.0).round_ties_even())).sin_cos();
    let sinh = (FRAC_PI_2 * y).sinh();
    let [a, b] = [sin * (1.0 + sinh * sinh).sqrt(), cos * sinh];
    let [p, q] = [a * a - b * b, 2.0 * a * b];
    let [r, s] = [2.5 * x + 1.0, 2.5 * y];
    [0.5 * x + (p * r - q * s), 0.5 * y + (p * s + q * r)]
}

/// When to give up on a point, and when to call it escaped.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bailout {
    pub iterations: u32,
    pub radius: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Escape {
    /// The least n with |z_n| > radius.
    pub steps: u32,
    /// Between `steps` - 1 and `steps`, and continuous where that jumps.
    pub smooth: f32,
}

impl Bailout {
    pub const DEFAULT: Self = Self { iterations: 300, radius: 10_000.0 };

    pub fn escape(self, mut z: [f64; 2]) -> Option<Escape> {
        let norm = |[x, y]: [f64; 2]| x * x + y * y;
        let bound = self.radius * self.radius;
        if norm(z) > bound {
            return Some(Escape { steps: 0, smooth: 0.0 });
        }
        let mut earlier = [f64::NAN; 2];
        for steps in 1..=self.iterations {
            if norm(z) < TRAP * TRAP || is_caught_in_a_cycle(earlier, z) {
                return None;
            }
            if steps.is_power_of_two() {
                earlier = z;
            }
            let log_size = if z[1].abs() > FARTHEST_IMAGINARY {
                (2.5 * z[0] + 1.0).hypot(2.5 * z[1]).ln() + PI * z[1].abs() - 4f64.ln()
            } else {
                let next = step(z);
                if norm(next) <= bound {
                    z = next;
                    continue;
                }
                next[0].hypot(next[1]).ln()
            };
            let [before, at, after] = [norm(z).ln() / 2.0, self.radius.ln(), log_size].map(level);
            let share = ((at - before) / (after - before).max(1e-6)).clamp(0.0, 1.0);
            return Some(Escape { steps, smooth: (f64::from(steps - 1) + share) as f32 });
        }
        None
    }

    /// A point and its images, up to the first that has escaped if that can be told.
    pub fn orbit(self, start: [f64; 2]) -> impl Iterator<Item = [f64; 2]> {
        let goes_on = move |&[x, y]: &[f64; 2]| x.hypot(y) <= self.radius && y.abs() <= FARTHEST_IMAGINARY;
        std::iter::successors(Some(start), move |z| goes_on(z).then(|| step(*z))).take(self.iterations as usize + 1)
    }
}

/// Whether an orbit has come back exactly, or but for an imaginary part that is dwindling and too small to matter.
fn is_caught_in_a_cycle(earlier: [f64; 2], [x, y]: [f64; 2]) -> bool {
    x == earlier[0] && (y == earlier[1] || y.abs() <= earlier[1].abs() && earlier[1].abs() < 1e-30)
}

/// Sizes grow as a tower of powers, so it takes more logarithms to spread them evenly.
fn level(log_size: f64) -> f64 {
    (log_size + 8.0).ln().ln()
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::rngs::StdRng;
    use rand::{RngExt, SeedableRng};

    #[test]
    fn it_is_the_collatz_step_on_the_integers() {
        assert!((step([0.5, 0.0])[0] - 1.375).abs() < 1e-15);
        for n in (-1000..1000).chain([123_456_789_012_345i64]) {
            assert_eq!(step([n as f64, 0.0]), [if n % 2 == 0 { n / 2 } else { 3 * n + 1 } as f64, 0.0]);
        }
    }

    #[test]
    fn escapes_are_those_of_the_plain_formula() {
        // (2 + 7z - (2 + 5z) cos πz) / 4, with no shortcuts. Overflow gives NaN, which is not within the radius.
        let plain = |[x, y]: [f64; 2]| {
            let [c, d] = [(PI * x).cos() * (PI * y).cosh(), -(PI * x).sin() * (PI * y).sinh()];
            let [a, b] = [2.0 + 5.0 * x, 5.0 * y];
            Some([(2.0 + 7.0 * x - (a * c - b * d)) / 4.0, (7.0 * y - (a * d + b * c)) / 4.0])
        };
        let mut random = StdRng::seed_from_u64(3);
        for (radius, height) in [(0.05, 0.1), (2.0, 1.0), (1e4, 1.0), (1e4, 500.0), (1e9, 0.5)] {
            for _ in 0..3000 {
                let z = [random.random_range(-5.0..5.0), random.random_range(-height..height)];
                let orbit = std::iter::successors(Some(z), |&z| plain(z));
                let expected = orbit.take(21).map(|[x, y]| x.hypot(y)).position(|size| size > radius || size.is_nan());
                let escape = Bailout { iterations: 20, radius }.escape(z);
                assert_eq!(escape.map(|escape| escape.steps as usize), expected, "{z:?} within {radius}");
                assert!(escape.is_none_or(|Escape { steps, smooth }| (0.0..=1.0).contains(&(steps as f32 - smooth))));
            }
        }
    }

    #[test]
    fn giving_up_on_a_cycle_changes_no_answer() {
        let bailout = Bailout { iterations: 3000, radius: 1e4 };
        let mut random = StdRng::seed_from_u64(4);
        // Round cycles that attract, and one that repels.
        for (center, reach) in [(2.0, 0.05), (-2.0, 0.1), (-5.0, 1e-3), (-1.0, 1e-14)] {
            for _ in 0..200 {
                let z = [center, 0.0].map(|part| part + random.random_range(-reach..reach));
                let last = bailout.orbit(z).last().unwrap();
                assert_eq!(bailout.escape(z).is_some(), last[0].hypot(last[1]) > 100.0, "{z:?}");
            }
        }
        assert!(bailout.escape([-1.0, 1e-40]).is_some() == (bailout.orbit([-1.0, 1e-40]).count() < 3001));
    }

    #[test]
    fn the_smooth_count_has_no_bands() {
        let escapes: Vec<_> =
            (0..30_000).map(|n| Bailout::DEFAULT.escape([0.7, 0.3 + f64::from(n) * 1e-4]).unwrap()).collect();
        assert!(escapes[0].steps >= escapes[29_999].steps + 2);
        assert!(escapes.windows(2).all(|pair| (pair[0].smooth - pair[1].smooth).abs() < 0.02));
    }
}
