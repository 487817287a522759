//! Where a link looks at its board from.

use teem_core::board::Rect;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Viewpoint {
    /// The cell in the middle.
    pub cell: [i64; 2],
    pub points_a_cell: f64,
}

impl Viewpoint {
    pub fn parse(text: &str) -> Option<Self> {
        const FURTHEST: u64 = 1 << 61;
        const SCALES: std::ops::RangeInclusive<f64> = 1e-18..=1e3;
        let [x, y, scale] = Vec::from_iter(text.split(',').map(str::trim))[..] else { return None };
        let position = |text: &str| text.parse().ok().filter(|position: &i64| position.unsigned_abs() <= FURTHEST);
        let points_a_cell = scale.parse().ok().filter(|scale| SCALES.contains(scale))?;
        Some(Self { cell: [position(x)?, position(y)?], points_a_cell })
    }

    /// The cells that a screen of this size shows.
    pub fn cells_on(self, screen: [f64; 2]) -> Rect {
        const LONGEST_SIDE: f64 = (1u64 << 60) as f64;
        let [x, y] = self.cell;
        let [width, height] = screen.map(|side| (side / self.points_a_cell).round().clamp(1.0, LONGEST_SIDE) as i64);
        Rect::new(x - width / 2, y - height / 2, width, height)
    }

    /// What follows a query.
    pub fn to_query(self) -> String {
        let [x, y] = self.cell;
        let rounded: f64 = format!("{:.2e}", self.points_a_cell).parse().expect("it is a number");
        format!("&view={x},{y},{rounded}")
    }
}
