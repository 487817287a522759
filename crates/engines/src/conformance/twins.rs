//! An engine and the reference, side by side.

use crate::reference::Reference;
use crate::{Aging, Engine};
use rand::RngExt;
use rand::rngs::StdRng;
use teem_core::board::{Bitmap, Cells, Edges, Grid, Rect, Run, Size, Soup, state_of};
use teem_core::error::Result;
use teem_core::rule::Rule;

/// Makes an engine in one configuration.
pub type Start = Box<dyn Fn(Grid, &Rule) -> Box<dyn Engine>>;

pub fn grid(width: u64, height: u64, edges: Edges) -> Grid {
    Grid::new(Size::new(width, height).expect("the sides are in range"), edges)
}

/// Describes the first cell, in reading order, in which the bit planes of one rectangle differ.
pub fn first_wrong_cell(found: &[Bitmap], expected: &[Bitmap]) -> Option<String> {
    if found == expected {
        return None;
    }
    let state = |planes: &[Bitmap], x, y| state_of(planes.iter().map(|plane| plane.get(x, y)));
    let wrong = expected[0].rect().positions().find(|&(x, y)| state(found, x, y) != state(expected, x, y));
    Some(match wrong {
        Some((x, y)) => format!("cell {x},{y} is in state {}, not {}", state(found, x, y), state(expected, x, y)),
        None => "the cells are right, but their bit planes are malformed".into(),
    })
}

/// Both are told the same things. Any difference is a panic that says where to look.
pub struct Twins {
    engine: Box<dyn Engine>,
    reference: Reference,
    grid: Grid,
    rule: Rule,
    generation: u64,
    pub bounds: Rect,
    /// The engine and its configuration, in words.
    pub label: String,
}

impl Twins {
    pub fn with_soup(start: &Start, grid: Grid, rule: &Rule, density: f64) -> Self {
        let engine = start(grid, rule);
        let mut twins = Self {
            label: engine.device(),
            engine,
            reference: Reference::new(grid, rule),
            grid,
            rule: rule.clone(),
            generation: 0,
            bounds: grid.bounds(),
        };
        twins.agree("fill", |engine| engine.fill(Soup::new(density, grid.bounds().area() << 30)?));
        twins
    }

    fn place(&self) -> String {
        let Self { label, rule, grid, generation, .. } = self;
        format!("{label}, under {rule}{} on {} at generation {generation}", grid.suffix(), grid.size)
    }

    fn ask_both<T>(&mut self, what: &str, ask: impl Fn(&mut dyn Engine) -> Result<T>) -> [T; 2] {
        let answers = [ask(&mut *self.engine), ask(&mut self.reference)];
        answers.map(|answer| answer.unwrap_or_else(|error| panic!("{}: {what} failed: {error}", self.place())))
    }

    pub fn agree<T: PartialEq>(&mut self, what: &str, ask: impl Fn(&mut dyn Engine) -> Result<T>) {
        let [found, expected] = self.ask_both(what, ask);
        if found != expected {
            // A wrong cell says more than a wrong count or frame does.
            self.compare_cells();
            panic!("{}: {what} differs", self.place());
        }
    }

    fn compare_cells(&mut self) {
        let bounds = self.bounds;
        let [found, expected] = self.ask_both("reading", |engine| engine.read(bounds));
        if let Some(difference) = first_wrong_cell(&found, &expected) {
            panic!("{}: {difference}", self.place());
        }
    }

    pub fn set_rule(&mut self, rule: &Rule) {
        self.agree("a new rule", |engine| engine.set_rule(rule));
        self.rule = rule.clone();
    }

    pub fn advance(&mut self, generations: u64, aging: Aging) {
        self.agree("stepping", |engine| engine.advance(generations, aging));
        self.generation += generations;
    }

    /// Advances by so many `steps` of `every` generations, and compares the population after each. Then it does
    /// the same within margins.
    pub fn count_and_compare(&mut self, every: u64, steps: usize) {
        let bounds = self.bounds;
        let above = Rect { bottom: bounds.top + bounds.height() / 3, ..bounds };
        let below = Rect { top: bounds.bottom - 1, ..bounds };
        for margins in [&[][..], &[above, below]] {
            self.agree("counting on the way", |engine| {
                let mut populations = vec![0; steps];
                engine.advance_counting(every, margins, &mut populations).map(|()| populations)
            });
            self.generation += every * steps as u64;
        }
        self.compare_cells();
    }

    pub fn advance_and_compare(&mut self, generations: u64) {
        self.advance(generations, Aging::Track);
        self.compare_cells();
        self.agree("the population", |engine| engine.population());
        self.agree("the survey", |engine| engine.survey());
    }

    /// Replaces the rectangle that a picture covers, as far as that is on the board. Its rows end at each `/`.
    pub fn draw(&mut self, picture: &str, left: i64, top: i64) {
        let bitmap = super::sleep::bitmap_of(picture, left, top);
        if let Some(shared) = bitmap.rect().intersection(self.bounds) {
            self.agree("drawing", |engine| engine.write(&[bitmap.cropped(shared)]));
        }
    }

    pub fn write_random_region(&mut self, random: &mut StdRng) {
        let rect = random_part(self.bounds, random);
        let mut cells = Cells::default();
        for (x, y) in rect.positions() {
            if random.random_bool(0.4) {
                let state = if random.random() { 1 } else { random.random_range(1..self.rule.states()) as u8 };
                cells.push_state(Run { x, y, length: 1 }, state);
            }
        }
        let mut planes = Bitmap::planes(rect, cells.planes().count());
        cells.draw(&mut planes, 0, 0);
        self.agree("writing", |engine| engine.write(&planes));
    }
}

pub(super) fn random_part(whole: Rect, random: &mut StdRng) -> Rect {
    let left = random.random_range(whole.columns());
    let top = random.random_range(whole.rows());
    Rect::spanning(left..random.random_range(left..whole.right) + 1, top..random.random_range(top..whole.bottom) + 1)
}
