//! The neighbourhoods that follow the N of a Larger than Life or HROT rule.

use crate::error::quoted;
use crate::rect::Rect;
use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::rule) struct Shape {
    /// The number after the rule's R.
    pub radius: i64,
    pub outline: Outline,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(in crate::rule) enum Outline {
    /// One of [`Shape::LETTERS`].
    Named(char),
    /// After `@` or `W`.
    Listed {
        /// With its letter.
        spelling: String,
        /// In reading order.
        weights: Vec<i32>,
        /// `L` for triangles. `H` is only for drawing hexagons.
        tiling: Option<char>,
    },
}

impl Shape {
    pub const LETTERS: &str = "MNC2BD+X*#HA3LG";

    /// `text` is in capitals, and follows the N. An error completes a sentence that begins with the rule.
    pub fn parse(radius: i64, text: &str) -> Result<Self, String> {
        let largest = match text {
            "L" => 250,
            "G" => 50,
            _ => 500,
        };
        if !(1..=largest).contains(&radius) {
            return Err(format!("has range {radius}, but that can be 1 to {largest}"));
        }
        let outline = match text.parse() {
            Ok(letter) if Self::LETTERS.contains(letter) => Outline::Named(letter),
            _ if text.starts_with(['@', 'W']) => Outline::listed(radius as usize, text)?,
            _ => {
                let text = quoted(text);
                return Err(format!("has the neighbourhood {text}, but N takes one of {}, @ or W", Self::LETTERS));
            }
        };
        Ok(Self { radius, outline })
    }

    /// How far it reaches along either axis.
    pub fn reach(&self) -> i64 {
        if self.outline == Outline::Named('L') { 2 * self.radius } else { self.radius }
    }

    /// The offsets that it can cover.
    pub fn square(&self) -> Rect {
        Rect::new(0, 0, 1, 1).grown(self.reach())
    }

    pub fn is_triangular(&self) -> bool {
        matches!(self.outline, Outline::Named('L') | Outline::Listed { tiling: Some('L'), .. })
    }

    pub fn is_hexagonal(&self) -> bool {
        matches!(self.outline, Outline::Named('H' | 'A' | '3') | Outline::Listed { tiling: Some('H'), .. })
    }

    pub fn has_listed_weights(&self) -> bool {
        matches!(&self.outline, Outline::Listed { spelling, .. } if spelling.starts_with('W'))
    }

    /// Whether a cell counts itself at its own weight, whatever the rule's M is.
    pub fn weighs_its_centre(&self) -> bool {
        self.has_listed_weights() || self.outline == Outline::Named('G')
    }

    /// For an offset within the square. The centre follows the same formula as the rest, whether or not it counts.
    pub fn weight(&self, x: i64, y: i64) -> i32 {
        let r = self.radius;
        let letter = match &self.outline {
            Outline::Listed { weights, .. } => return weights[self.square().index_of(x, y)],
            Outline::Named('G') => return ((r + 1 - x.abs()) * (r + 1 - y.abs())) as i32,
            Outline::Named(letter) => letter,
        };
        i32::from(match letter {
            'M' => true,
            'N' => x.abs() + y.abs() <= r,
            'C' => x * x + y * y <= r * r + r,
            '2' => x * x + y * y <= r * r,
            'B' => (x + y) % 2 != 0,
            'D' => (x + y) % 2 == 0,
            '+' => x * y == 0,
            'X' => x.abs() == y.abs(),
            '*' => x * y == 0 || x.abs() == y.abs(),
            '#' => x.abs() == 1 || y.abs() == 1,
            'H' => (x - y).abs() <= r,
            'A' => x * y == 0 || x == y,
            '3' => x * y == 0 && x + y <= 0 || x == y && x > 0,
            'L' => y.abs() <= r && x.abs() <= if y >= 0 { 2 * r - y } else { 2 * r + 1 + y },
            _ => unreachable!("only the letters are parsed"),
        })
    }
}

impl Outline {
    fn listed(radius: usize, text: &str) -> Result<Self, String> {
        let tiling = text.chars().last().filter(|last| "HL".contains(*last));
        let spelling = text.strip_suffix(['H', 'L']).unwrap_or(text);
        let digits: Option<Vec<_>> = spelling[1..].chars().map(|digit| Some(digit.to_digit(16)? as i32)).collect();
        let digits = digits.ok_or("has a neighbourhood with something other than hexadecimal digits")?;
        let cells = (2 * radius + 1).pow(2);
        let signed = |value: i32, sign: i32| if value & sign == 0 { value } else { sign - value };
        let weights = match spelling.starts_with('@') {
            true if digits.len() == cells / 4 => {
                let mut bits: Vec<_> =
                    digits.iter().flat_map(|digit| [3, 2, 1, 0].map(|bit| digit >> bit & 1)).collect();
                bits.insert(cells / 2, 0);
                bits
            }
            true => return Err(format!("has {} digits after N@, but its range needs {}", digits.len(), cells / 4)),
            false if digits.len() == cells => digits.iter().map(|&digit| signed(digit, 0x8)).collect(),
            false if digits.len() == 2 * cells => {
                digits.chunks(2).map(|pair| signed(16 * pair[0] + pair[1], 0x80)).collect()
            }
            false => {
                return Err(format!("has {} digits after NW, but its range needs {cells} or twice that", digits.len()));
            }
        };
        Ok(Self::Listed { spelling: spelling.into(), weights, tiling })
    }
}

impl fmt::Display for Outline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Named(letter) => write!(f, "{letter}"),
            Self::Listed { spelling, tiling, .. } => write!(f, "{spelling}{}", String::from_iter(tiling)),
        }
    }
}

#[test]
fn each_neighbourhood_has_its_published_size() {
    let sizes = [48, 24, 36, 28, 24, 24, 12, 12, 24, 24, 36, 18, 9, 72, 256];
    for (letter, size) in Shape::LETTERS.chars().zip(sizes) {
        let shape = Shape::parse(3, &letter.to_string()).unwrap();
        let counted = shape.square().positions().filter(|&offset| offset != (0, 0) || shape.weighs_its_centre());
        assert_eq!(counted.map(|(x, y)| shape.weight(x, y)).sum::<i32>(), size, "N{letter}");
    }
}
