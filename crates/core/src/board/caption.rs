//! What teem writes into a PNG, so that the picture can be read as a board again.

/// It is JSON, in a text chunk. The names of the fields are kept for good.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Caption {
    /// The picture's width and height.
    pub pixels: [u32; 2],
    /// The left, top, width and height of the cells that it shows.
    pub cells: [i64; 4],
    /// The pixel at which those begin, and the pixels to a cell.
    pub corner: [f64; 2],
    pub scale: f64,
    /// Of each state from 0 on. Any other colour is state 1, as under two states it shows an age.
    pub colours: Vec<[u8; 3]>,
    /// With its grid.
    pub rule: String,
    pub generation: String,
}

impl Caption {
    pub const KEYWORD: &str = "teem board";
}
