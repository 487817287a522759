//! Runs a random soup, prints how its population falls, and saves a picture of the ash.

use teem::{Setup, Size};

fn main() -> teem::Result<()> {
    let mut soup = Setup::new().size(Size::new(1024, 1024)?).seed(7).start()?;
    println!("running on {}", soup.device());
    for _ in 0..5 {
        soup.advance(1000)?;
        let population = soup.population()?;
        println!("generation {}: {population} cells", soup.generation());
    }
    let picture = std::env::temp_dir().join("ash.png");
    soup.save(&picture)?;
    println!("saved {}", picture.display());
    Ok(())
}
