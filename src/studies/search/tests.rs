use super::card::Card;
use super::counter::{Counted, Counter, Task};
use super::growth::{self, Nature};
use super::haul::Haul;
use super::lifespans::{Candidate, LongestLived};
use super::plan::{Indices, Soups};
use super::*;
use crate::engine::choice::Resources;
use crate::simulation::Setup;
use crate::studies::Shard;
use crate::studies::census::{Identifier, Sample};
use crate::studies::until_stable;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use std::collections::{BTreeMap, BTreeSet};
use teem_core::rule::Rule;
use teem_engines::EngineKind;
use teem_engines::isolation::Cell;
use teem_engines::simd::SimdLevel;
use teem_formats::{Pattern, Symmetry};

const TLIFE: &str = "B3/S2-i34q";

/// Day & Night, with empty space that flashes.
const FLASHING: &str = "B01245/S0125";

struct Quiet;

impl SearchObserver for Quiet {
    fn go_on(&self) -> bool {
        true
    }

    fn progress(&self, _: &Record, _: u64) {}
}

fn soups(rule: &str, symmetry: Symmetry) -> Soups {
    Soups::new(rule.parse().unwrap(), symmetry, Some("teem_".into())).unwrap()
}

fn counted(counter: &mut Counter<'_>, indices: impl IntoIterator<Item = u64>) -> Counted {
    counter.count(&mut indices.into_iter().map(Task::Soup), Counted::default(), 0, &|| true).unwrap().unwrap()
}

fn counts(haul: &Haul) -> BTreeMap<String, u64> {
    haul.finds.iter().map(|(apgcode, find)| (apgcode.clone(), find.count)).collect()
}

fn search(count: u64, shard: Shard, resources: &Resources) -> Record {
    let search =
        Search { rule: Rule::LIFE, symmetry: Symmetry::C1, root: Some("teem_".into()), first: 5, soups: count, shard };
    SearchJob { search: &search, outputs: &Outputs::default(), earlier: None }.make(resources, &Quiet).unwrap()
}

#[test]
fn each_soup_has_the_census_that_hashlife_gives_it_in_the_end() {
    for (rule, symmetry, count) in [
        ("B3/S23", Symmetry::C1, 40),
        ("B3/S23", Symmetry::D4_x4, 8),
        ("B3/S23", Symmetry::Rows1, 8),
        (TLIFE, Symmetry::C1, 30),
        ("B36/S245", Symmetry::C2_2, 20),
        ("B2/S34H", Symmetry::C1, 20),
        (FLASHING, Symmetry::C1, 8),
    ] {
        let soups = soups(rule, symmetry);
        let mut counter = Counter::new(&soups, SimdLevel::best());
        let mut objects = 0;
        for index in 0..count {
            let mut simulation =
                Setup::new().pattern(soups.pattern(index)).engine(EngineKind::Hashlife).start().unwrap();
            simulation.advance(1 << 20).unwrap();
            let census = Sample::of(&mut simulation).unwrap().census(&|| true).unwrap();
            objects += census.objects();
            let expected: BTreeMap<_, _> =
                census.entries.into_iter().map(|entry| (entry.apgcode, entry.count)).collect();
            assert_eq!(counts(&counted(&mut counter, [index]).haul), expected, "{rule} {symmetry} {index}");
        }
        assert!(objects > 0, "{rule}");
    }
}

/// The codes and the soups are those that apgsearch 5.2 gives.
#[test]
fn rare_finds_have_catagolues_names() {
    let soups = soups("B3/S23", Symmetry::C1);
    let mut counter = Counter::new(&soups, SimdLevel::best());
    for (index, apgcode) in [
        (10_993, "yl144_1_16_afb5f3db909e60548f086e22ee3353ac"),
        (28_311, "yl384_1_59_7aeb1999980c43b4945fb7fcdb023326"),
        (14_179, "xs20_3lkkl3z32w23"),
        (3104, "xs18_mm0e96z1226"),
    ] {
        let counts = counts(&counted(&mut counter, [index]).haul);
        assert_eq!(counts.get(apgcode), Some(&1), "{counts:?}");
        assert!(counts.keys().all(|other| other == apgcode || other.starts_with('x')), "{counts:?}");
    }
}

#[test]
fn what_is_no_small_object_is_named_by_what_it_does() {
    let row_of_blocks = "2ob".repeat(50);
    for (rule, cells, expected) in [
        ("B3/S23", "gosper-glider-gun", "yl30_1_5_"),
        ("B3/S23", "r-pentomino", "irregular"),
        ("B2/S", "2o2$obo!", "irregular"),
        ("B3/S23", &format!("{row_of_blocks}${row_of_blocks}!"), "xs200_rrz"),
    ] {
        let rule: Rule = rule.parse().unwrap();
        let pattern = Pattern::builtin(cells).unwrap_or_else(|| cells.parse().unwrap());
        let cells: Vec<_> =
            pattern.cells.positions().map(|(x, y)| Cell { y: y as i16, x: x as i16, state: 1 }).collect();
        let name = match growth::nature_of(&cells, &rule, &mut Identifier::new(&rule, false), &|| true).unwrap() {
            Nature::Periodic(apgcodes) => apgcodes.join(" "),
            Nature::LinearGrowth(name) => name,
            Nature::Irregular => "irregular".into(),
        };
        assert!(name.starts_with(expected), "{name}");
    }
    for (power, name) in [(0.0, "PATHOLOGICAL"), (0.585, "zz_REPLICATOR"), (1.0, "zz_LINEAR"), (2.0, "zz_EXPLOSIVE")] {
        let populations: Vec<_> = (1..50).map(|look| (100.0 * f64::from(look).powf(power)) as u64).collect();
        assert_eq!(growth::name_of_irregular(&populations), name);
    }
}

#[test]
fn a_lattice_of_pulsars_is_taken_apart() {
    let soups = soups("B3/S23", Symmetry::D8_1);
    let counts = counts(&counted(&mut Counter::new(&soups, SimdLevel::best()), [519, 751]).haul);
    let of_period_three: Vec<_> = counts.keys().filter(|apgcode| apgcode.starts_with("xp3_")).collect();
    assert_eq!(of_period_three, ["xp3_co9nas0san9oczgoldlo0oldlogz1047210127401"]);
}

#[test]
fn the_haul_is_the_same_at_every_simd_level_and_in_any_company() {
    for (rule, indices) in [("B3/S23", 10_900..11_000), (TLIFE, 0..100)] {
        let soups = soups(rule, Symmetry::C1);
        let mut one_by_one = Haul::default();
        let mut counter = Counter::new(&soups, SimdLevel::best());
        indices.clone().for_each(|index| one_by_one.merge(counted(&mut counter, [index]).haul));
        for level in SimdLevel::available() {
            assert_eq!(counted(&mut Counter::new(&soups, level), indices.clone()).haul, one_by_one, "{rule} {level:?}");
        }
    }
}

#[test]
fn threads_and_shards_make_no_difference() {
    let on = |threads| Resources { engine: EngineKind::Cpu, threads: Some(threads), ..Resources::default() };
    let whole = search(400, Shard::WHOLE, &on(1));
    assert_eq!((whole.count(), whole.longest_lived.list().len()), (400, 10));
    let mut merged = search(400, Shard { first: 1, count: 2 }, &on(3));
    merged.merge(search(400, Shard { first: 0, count: 2 }, &on(2))).unwrap();
    assert_eq!(Record { seconds: whole.seconds, device: whole.device.clone(), ..merged }, whole);
    assert_eq!(Record::read(whole.to_json().to_string().as_bytes()).unwrap(), whole);
}

#[test]
fn a_card_counts_what_the_cpu_does_and_does_most_of_it() {
    let resources = Resources { engine: EngineKind::Gpu, ..Resources::default() };
    for (rule, symmetry, count) in
        [("B3/S23", Symmetry::C1, 150), (TLIFE, Symmetry::Rows2, 60), (FLASHING, Symmetry::C2_4, 20)]
    {
        let soups = soups(rule, symmetry);
        let card = Card::start(&soups, count, &resources, &|| true).unwrap().unwrap();
        let mut counter = Counter::new(&soups, SimdLevel::best());
        // By the second block, the commonest objects have their samples and are only counted.
        let blocks = [Indices { first: 1, step: 2, count }, Indices { first: 10_980, step: 1, count }];
        let mut hauls = [Haul::default(), Haul::default()];
        for block in blocks {
            let on_the_card = card.count(&soups, block, &mut counter, 0, &|| true).unwrap().unwrap();
            // Only the card sees soups settle at the end of an epoch every time.
            let by_the_card = on_the_card.candidates.iter().filter(|candidate| candidate.most % 60 == 0).count();
            assert!(2 * by_the_card as u64 > count, "{rule}: {by_the_card}");
            hauls[0].merge(on_the_card.haul);
            hauls[1].merge(counted(&mut counter, block.iter()).haul);
        }
        assert_eq!(hauls[0], hauls[1], "{rule}");
        assert!(card.count(&soups, blocks[0], &mut counter, 0, &|| false).unwrap().is_none());
    }
}

#[test]
fn lifespans_are_those_of_a_run_until_stable() {
    let soups = soups("B3/S23", Symmetry::C1);
    let mut candidates = counted(&mut Counter::new(&soups, SimdLevel::best()), 0..60).candidates;
    let mut late: Vec<_> =
        candidates.iter().map(|&candidate| Candidate { most: candidate.most + 1500, ..candidate }).collect();
    let [mut longest, mut from_late] = [(); 2].map(|()| LongestLived::default());
    longest.consider(&mut candidates, &soups).unwrap();
    late.retain(|candidate| longest.list().iter().any(|listed| listed.index == candidate.index));
    from_late.consider(&mut late, &soups).unwrap();
    assert!(longest.list().len() > 5 && longest == from_late);
    for lifespan in longest.list() {
        let setup = Setup::new().pattern(soups.pattern(lifespan.index));
        let outcome = until_stable(&mut setup.start().unwrap(), &setup.snapshot().unwrap(), 1 << 20, &mut |_| true);
        assert_eq!(outcome.unwrap().since(), Some(&lifespan.generations.into()), "{lifespan:?}");
    }
}

#[test]
fn lists_of_indices_overlap_as_sets_do() {
    let mut random = StdRng::seed_from_u64(1);
    for _ in 0..5000 {
        let mut draw = |most| random.random_range(0..most);
        let [one, other] = [(); 2].map(|()| Indices { first: draw(20), step: 1 + draw(6), count: draw(9) });
        let [own, others] = [one, other].map(|indices| indices.iter().collect::<BTreeSet<_>>());
        assert_eq!(one.first_shared(other), own.intersection(&others).next().copied(), "{one:?} {other:?}");
        assert_eq!(one.covers(other), others.is_subset(&own), "{one:?} {other:?}");
        if own.is_disjoint(&others) {
            let joined: BTreeSet<_> = Indices::joined(vec![one, other]).into_iter().flat_map(Indices::iter).collect();
            assert_eq!(joined, &own | &others);
        }
    }
}
