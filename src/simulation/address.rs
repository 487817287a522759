//! A board in the query of a web address. `docs/browser.md` defines the format, which is kept for good.

use super::{FileKind, Framing, Setup, Simulation, Snapshot, Viewpoint, choice};
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use num_bigint::BigUint;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use std::io::{Cursor, ErrorKind};
use teem_core::board::{Content, Edges, GridRule, Shape, Size, Soup};
use teem_core::error::{Error, Result, quoted};
use teem_core::numbers::{in_units, parse_count, parse_density};
use teem_core::rule::Rule;
use teem_engines::EngineKind;
use teem_formats::text::RLE;
use teem_formats::{Choices, Pattern, is_apgcode};

const VERSION: u32 = 1;

/// A whole link has one of these. `rule` is not among them, since the addresses of other sites have that too.
const BOARD_KEYS: [&str; 3] = ["pattern", "size", "seed"];

/// Browsers take longer ones, but little else does.
const LONGEST_QUERY: usize = 1 << 18;

/// No browser has the memory for a larger bounded board, or for a larger soup on the plane.
const MOST_CELLS: u64 = 1 << 36;
const MOST_CELLS_IN_AN_ENDLESS_SOUP: u64 = 1 << 28;

/// Servers refuse a longer query, but never see a fragment.
const LONGEST_FOR_A_SERVER: usize = 2000;

/// What stands for the page's address in a link from a teem that knows of no page.
const NO_PAGE: &str = "teem:";

/// How gzip data begins in base64.
const COMPRESSED: &str = "H4sI";

/// A rule stays legible in an address.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b':').remove(b',').remove(b'-').remove(b'.');

#[derive(Debug, Default)]
pub(crate) struct Address {
    /// If it names any part of a board, the rest is as for `teem run`.
    pub setup: Setup,
    pub generation: Option<BigUint>,
    pub viewpoint: Option<Viewpoint>,
    /// Whether the page is to show only the board and a few controls.
    pub is_embedded: bool,
}

impl From<Setup> for Address {
    fn from(setup: Setup) -> Self {
        Self { setup, ..Self::default() }
    }
}

impl Address {
    /// Reads a whole link, whichever page it is for. `None` if the text is not one, as a Catagolue address is not.
    pub fn of_link(text: &str) -> Option<Result<Self>> {
        let text = text.trim().trim_start_matches('<').trim_end_matches('>');
        let (page, query) = text.split_at(text.find(['?', '#'])?);
        let is_a_page = page.is_empty() || [NO_PAGE, "http://", "https://"].iter().any(|start| page.starts_with(start));
        let names_a_board = pairs_of(query).any(|(key, _)| BOARD_KEYS.contains(&key));
        let is_one = is_a_page && names_a_board && !text.contains(char::is_whitespace);
        is_one.then(|| Self::parse(query).map_err(|error| error.in_context("the link")))
    }

    /// `page` is the address of a copy of the web page.
    pub fn link(page: Option<&str>, query: &str) -> String {
        let mark = if query.len() > LONGEST_FOR_A_SERVER { '#' } else { '?' };
        format!("{}{mark}{query}", page.unwrap_or(NO_PAGE))
    }

    /// The same link, under the user's own choices where there are any.
    pub fn overridden_by(self, own: Setup) -> Self {
        let mut linked = self.setup;
        if own.rule.as_ref().is_some_and(|rule| rule.grid.is_some()) {
            linked.size = None;
            linked.edges = None;
        }
        let mut resources = own.resources;
        if resources.engine == EngineKind::Auto {
            resources.engine = linked.resources.engine;
        }
        let setup = Setup {
            pattern: linked.pattern,
            size: own.size.or(linked.size),
            edges: own.edges.or(linked.edges),
            rule: own.rule.or(linked.rule),
            density: own.density.or(linked.density),
            seed: own.seed.or(linked.seed),
            resources,
            ..own
        };
        Self { setup, ..self }
    }

    /// Keys that it does not know are ignored, since sites add their own to a link.
    pub fn parse(query: &str) -> Result<Self> {
        if query.len() > LONGEST_QUERY {
            return Err(Error::invalid(format!("it is longer than {}", in_units(LONGEST_QUERY as u64))));
        }
        let mut address = Self::default();
        let mut pattern = None;
        for (key, value) in pairs_of(query) {
            // A plus stays one, as some rules have it.
            let value = percent_decode_str(value).decode_utf8_lossy();
            match key {
                "pattern" => pattern = Some(value),
                key => address.set(key, &value).map_err(|error| error.in_context(key))?,
            }
        }
        let setup = &mut address.setup;
        let rule = setup.rule.as_ref().map(|chosen| &chosen.rule);
        setup.pattern = pattern.map(|text| read_pattern(text.trim(), rule)).transpose()?;
        complete(setup)?;
        Ok(address)
    }

    fn set(&mut self, key: &str, value: &str) -> Result<()> {
        let setup = &mut self.setup;
        let is_not = |what: &str| Error::invalid(format!("{} is not {what}", quoted(value)));
        match key {
            "v" if value.parse() != Ok(VERSION) => return Err(is_not("a version of links that this teem reads")),
            "size" => setup.size = Some(value.parse()?),
            "edges" => setup.edges = Some(choice(value)?),
            "rule" => setup.rule = Some(value.parse()?),
            "density" => setup.density = Some(parse_density(value)?),
            "seed" => setup.seed = Some(value.parse().map_err(|_| is_not("a whole number below 2^64"))?),
            "engine" => setup.resources.engine = choice(value)?,
            "generation" => self.generation = Some(parse_count(value)?),
            "view" => self.viewpoint = Some(Viewpoint::parse(value).ok_or_else(|| is_not("X,Y,SCALE"))?),
            "embed" => self.is_embedded = value != "0",
            _ => {}
        }
        Ok(())
    }

    /// The query for a board that has run from `start` to a generation, unless that needs its cells.
    pub fn query_of_a_soup(start: &Snapshot, generation: &BigUint) -> Option<String> {
        let Content::Soup(soup) = start.content else { return None };
        let grid = start.facts.grid;
        if start.facts.generation.bits() > 0 || start.facts.rule.needs_a_file() {
            return None;
        }
        let rule = GridRule { rule: start.facts.rule.clone(), grid: (grid.shape != Shape::Plain).then_some(grid) };
        let rule = utf8_percent_encode(&rule.to_string(), ESCAPED).to_string();
        let edges = if grid.edges == Edges::Wrap { String::new() } else { format!("&edges={:?}", grid.edges) };
        let board = format!("size={}{}&seed={}", grid.size, edges.to_lowercase(), soup.seed());
        Some(format!("{board}&density={}&rule={rule}{}", density_of(soup), with_generation(generation)))
    }

    /// The query for a board that has run from the present one of `start` to a generation.
    pub fn query_of_cells(start: &mut Simulation, generation: &BigUint) -> Result<String> {
        // Base64 adds a third, and the other keys need some room.
        let mut room = Cursor::new(vec![0; LONGEST_QUERY / 3 * 2].into_boxed_slice());
        let kind = FileKind::Cells { format: &RLE, is_gzipped: true };
        start.write(&mut room, kind, Framing::default()).map_err(|cause| match cause.kind() {
            ErrorKind::WriteZero => Error::invalid("a link gives a soup by its seed until it is edited, and this board has too many cells to list: start a new soup, or save a file"),
            _ => Error::file("write", "a link", cause),
        })?;
        let pattern = BASE64_URL_SAFE_NO_PAD.encode(&room.get_ref()[..room.position() as usize]);
        Ok(format!("pattern={pattern}{}", with_generation(generation)))
    }
}

/// HTML writes an ampersand as `&amp;`, and some sites leave it so.
fn pairs_of(query: &str) -> impl Iterator<Item = (&str, &str)> {
    query.split(['?', '&', '#']).filter_map(|pair| pair.trim_start_matches("amp;").split_once('='))
}

fn read_pattern(text: &str, rule: Option<&Rule>) -> Result<Pattern> {
    let read = |bytes: &[u8]| Pattern::read(bytes, "its pattern".as_ref(), Choices { rule, ..Choices::default() });
    if let Some(pattern) = Pattern::builtin(text) {
        Ok(pattern)
    } else if text.starts_with(COMPRESSED) {
        let bytes = BASE64_URL_SAFE_NO_PAD.decode(text.trim_end_matches('='));
        read(&bytes.map_err(|_| Error::pattern("its pattern is damaged or cut short"))?)
    } else if is_apgcode(text) || text.contains('!') {
        read(text.as_bytes())
    } else {
        Err(Error::pattern(format!("{} is not a built-in pattern, an apgcode or RLE", quoted(text))))
    }
}

/// A link must give everyone the same board, so none of it is left to their settings.
fn complete(setup: &mut Setup) -> Result<()> {
    let Setup { pattern, size, edges, rule, density, seed, .. } = &*setup;
    let is_a_soup = pattern.is_none();
    if is_a_soup && size.is_none() && edges.is_none() && rule.is_none() && density.is_none() && seed.is_none() {
        return Ok(());
    }
    let grid = setup.grid()?;
    check_size(grid.size, if grid.is_endless() && is_a_soup { MOST_CELLS_IN_AN_ENDLESS_SOUP } else { MOST_CELLS })?;
    if is_a_soup {
        setup.size = Some(grid.size);
        setup.edges = Some(grid.edges);
        setup.rule.get_or_insert_default();
        setup.density.get_or_insert(Setup::USUAL_DENSITY);
    }
    Ok(())
}

fn check_size(size: Size, most_cells: u64) -> Result<()> {
    let too_large = || Error::invalid(format!("a board of {size} is too large for a browser"));
    (size.centred().area() <= most_cells).then_some(()).ok_or_else(too_large)
}

/// With as few digits as give the same soup.
fn density_of(soup: Soup) -> String {
    let exact = soup.threshold() as f64 / 2f64.powi(32);
    let is_the_same =
        |text: &String| text.parse().is_ok_and(|density| Soup::new(density, soup.seed()).ok() == Some(soup));
    (0..12).map(|digits| format!("{exact:.digits$}")).find(is_the_same).unwrap_or(exact.to_string())
}

fn with_generation(generation: &BigUint) -> String {
    if generation.bits() > 0 { format!("&generation={generation}") } else { String::new() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use teem_core::board::Summary;

    fn summary_of(query: &str) -> Summary {
        let address = Address::parse(query).unwrap_or_else(|error| panic!("{query}: {error}"));
        let mut simulation = address.setup.start().unwrap();
        let left = address.generation.map_or(BigUint::ZERO, |generation| generation - simulation.generation());
        simulation.advance_while(&left, |_| true).unwrap();
        simulation.summary().unwrap()
    }

    /// People have these links, and they must give the same boards in every release.
    #[test]
    fn stored_links_give_their_digests() {
        let lines = include_str!("../../tests/links/v1.txt").lines().map(|line| line.split_once(' ').unwrap());
        assert!(
            lines.inspect(|&(digest, link)| assert_eq!(summary_of(link).digest.unwrap(), digest, "{link}")).count() > 0
        );
    }

    #[test]
    fn a_board_comes_back_from_its_link() {
        let generation = BigUint::from(37u8);
        for query in [
            "size=100x70&seed=1&density=37.5%25",
            "size=50&seed=2&density=0.123456789&edges=dead&rule=R2,C0,S2-4,B3,N%2B",
            "size=40&seed=3&edges=infinite&rule=345/2/4",
            "seed=4&rule=B3/S23:T60+3,40",
            "size=90x20&seed=5&rule=B36/S23:T0,20",
            "pattern=acorn&size=64&rule=LifeHistory",
            "pattern=xq4_153",
        ] {
            let expected = summary_of(&format!("{query}&generation={generation}"));
            let setup = Address::parse(query).unwrap().setup;
            let of_cells = Address::query_of_cells(&mut setup.start().unwrap(), &generation).unwrap();
            let of_a_soup = Address::query_of_a_soup(&setup.snapshot().unwrap(), &generation);
            assert_eq!(of_a_soup.is_some(), setup.pattern.is_none(), "{query}");
            assert!(of_a_soup.into_iter().chain([of_cells]).all(|written| summary_of(&written) == expected), "{query}");
        }
        let viewpoint = Viewpoint { cell: [-5, 1 << 40], points_a_cell: 0.00125 };
        assert_eq!(Address::parse(&viewpoint.to_query()).unwrap().viewpoint, Some(viewpoint));
    }

    #[test]
    fn a_link_survives_what_sites_do_to_it() {
        let expected = summary_of("size=40&seed=1&rule=B36/S23");
        for query in ["?size=40&amp;seed=1&amp;rule=B36%2FS23", "?fbclid=x&size=40&&flag#seed=1&rule=b36s23"] {
            assert_eq!(summary_of(query), expected, "{query}");
        }
    }

    #[test]
    fn a_whole_link_is_told_from_other_text() {
        for page in ["teem:", "https://example.org/life/", "http://127.0.0.1:8080/index.html", ""] {
            for link in [format!("{page}?size=40&seed=9"), format!(" <{page}#x=1&amp;seed=9>\r\n")] {
                assert_eq!(Address::of_link(&link).unwrap().unwrap().setup.seed, Some(9), "{link}");
            }
        }
        for other in [
            "glider",
            "a?size=1.rle",
            "#C size=3\no!",
            "https://catagolue.hatsya.com/object/xq4_153?x=1",
            "https://catagolue.hatsya.com/object?apgcode=xq4_153&rule=b3s23",
        ] {
            assert!(Address::of_link(other).is_none(), "{other}");
        }
    }

    #[test]
    fn absurd_links_are_refused_with_their_cause() {
        let long = format!("pattern={}", "o".repeat(LONGEST_QUERY));
        for (query, cause) in [
            ("size=1048576k", "too large for a browser"),
            ("rule=B3/S23:T999999999,999999999", "too large for a browser"),
            ("size=64k&edges=infinite", "too large for a browser"),
            ("pattern=glider&size=999999", "too large for a browser"),
            ("pattern=99999999999999o!", "its pattern"),
            ("pattern=/etc/passwd", "not a built-in pattern"),
            ("rule=../x.rule", "rule"),
            ("pattern=H4sIAAAA", "cut short"),
            ("generation=2^99999999999", "generation"),
            ("view=0,0,NaN", "X,Y,SCALE"),
            ("v=2", "version"),
            (&long, "longer than"),
        ] {
            let error = Address::parse(query).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
        let mut soup = Setup::new().size(Size::square(2048)).start().unwrap();
        assert!(Address::query_of_cells(&mut soup, &BigUint::ZERO).unwrap_err().to_string().contains("too many cells"));
    }
}
