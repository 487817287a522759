//! Draws a glider cell by cell, and prints each of its four phases.

use teem::{Setup, Size};

fn main() -> teem::Result<()> {
    let mut board = Setup::new().size(Size::new(16, 16)?).density(0.0).start()?;
    board.set_cells([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)], true)?;
    for _ in 0..4 {
        println!("generation {}", board.generation());
        let cells: Vec<_> = board.live_cells(.., ..)?.collect();
        for y in 0..4 {
            let row: String = (0..4).map(|x| if cells.contains(&(x, y)) { 'O' } else { '.' }).collect();
            println!("{row}");
        }
        board.advance(1)?;
    }
    Ok(())
}
