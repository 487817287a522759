//! Runs the same soup under several rules, and compares how full the board ends up.

use teem::{Setup, Size};

const SIDE: u64 = 256;

fn main() -> teem::Result<()> {
    let soup = Setup::new().size(Size::new(SIDE, SIDE)?).seed(1);
    for name in ["Life", "HighLife", "Day & Night", "B2-a/S12", "Brian's Brain"] {
        let mut board = soup.clone().rule(name.parse()?).start()?;
        board.advance(1000)?;
        let percent = board.population()? * 100u8 / (SIDE * SIDE);
        println!("{name:<14} {:<14} {percent}% full", board.rule().to_string());
    }
    Ok(())
}
