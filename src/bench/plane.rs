//! Timing the infinite plane beside bgolly, on patterns from Golly's own collection and on a soup.

use super::MEMORY;
use super::bgolly::{self, SavedSoup};
use crate::engine::choice::Resources;
use crate::simulation::Setup;
use std::path::{Path, PathBuf};
use teem_core::board::Size;
use teem_core::error::{Error, Result};
use teem_engines::EngineKind;
use teem_formats::Pattern;

/// Files of the collection, and the power of two of their generations.
const PATTERNS: [(&str, u32); 10] = [
    ("Life/Methuselahs/lidka-predecessor.rle", 30),
    ("Life/Breeders/LWSS-breeder.rle", 24),
    ("Life/Guns/Cordership-gun-p784.rle", 24),
    ("Life/Signal-Circuitry/Turing-Machine-3-state.rle", 22),
    ("Life/Miscellaneous/fermat-primes.rle", 17),
    ("HashLife/metapixel-galaxy.mc.gz", 20),
    ("HashLife/hexadecimal.mc.gz", 19),
    ("HashLife/metacatacryst.mc", 30),
    ("HashLife/gotts-dots.mc", 34),
    ("HashLife/unlimited-novelty.mc", 18),
];

pub(crate) struct Race {
    pub name: String,
    pub generations: u64,
    /// bgolly's algorithm.
    pub peer: &'static str,
    engine: EngineKind,
    file: PathBuf,
    _soup: Option<SavedSoup>,
}

impl Race {
    pub fn all(collection: &Path) -> Result<Vec<Self>> {
        let patterns = PATTERNS.map(|(file, exponent)| {
            let name = file.rsplit('/').next().and_then(|name| name.split('.').next()).unwrap_or(file).into();
            Ok(Self {
                name,
                generations: 1 << exponent,
                peer: "HashLife",
                engine: EngineKind::Hashlife,
                file: collection.join(file),
                _soup: None,
            })
        });
        let soups = [1_000, 10_000].map(|generations| Self::soup(Size::square(2048), generations));
        patterns.into_iter().chain(soups).collect()
    }

    pub fn soup(size: Size, generations: u64) -> Result<Self> {
        let soup = SavedSoup::of_life(size)?;
        let name = format!("{size} soup");
        let file = soup.path();
        Ok(Self { name, generations, peer: "QuickLife", engine: EngineKind::Auto, file, _soup: Some(soup) })
    }

    /// teem's seconds and bgolly's. It fails if their populations differ.
    pub fn run(&self, threads: Option<usize>) -> Result<[f64; 2]> {
        let (seconds, population) = self.run_teem(threads)?;
        Ok([seconds, self.run_bgolly(&population)?])
    }

    /// The seconds, and the final population.
    pub fn run_teem(&self, threads: Option<usize>) -> Result<(f64, String)> {
        let resources = Resources { engine: self.engine, threads, memory: Some(MEMORY), ..Resources::default() };
        let setup = Setup { pattern: Some(Pattern::open(&self.file)?), resources, ..Setup::default() };
        let mut simulation = setup.start()?;
        simulation.advance(self.generations)?;
        let seconds = simulation.stepping_time().as_secs_f64();
        Ok((seconds, simulation.population()?.to_string()))
    }

    /// The seconds. It fails unless bgolly ends with teem's `population`.
    pub fn run_bgolly(&self, population: &str) -> Result<f64> {
        let (peer_seconds, peer_population) = bgolly::time(&self.file, self.peer, self.generations)?;
        if population != peer_population {
            return Err(Error::device(format!(
                "{} ends with {population} cells, but with {peer_population} in bgolly: please report this",
                self.name
            )));
        }
        Ok(peer_seconds)
    }
}
