//! Many threads against one. The plane's tests hold that one to the reference.

use super::*;
use teem_core::board::{Rect, Soup};

fn soup_on(threads: usize, rule: &Rule, side: i64, most_bytes: u64) -> HashLife {
    let mut hashlife = HashLife::new(Tree::default(), rule, CpuConfig::new(Some(threads)), most_bytes);
    let mut soup = Bitmap::new(Rect::new(-100, -77, side, side));
    Soup::new(0.37, side as u64).unwrap().draw(&mut soup);
    hashlife.write(&[soup]).unwrap();
    hashlife
}

#[test]
fn any_number_of_threads_gives_the_same_cells() {
    let soups = [
        ("B3/S23", 400, 1500u64),
        ("B3/S2-i34q", 600, 515),
        ("345/2/4", 400, 258),
        ("B03/S23", 800, 321),
        ("LifeHistory", 400, 260),
    ];
    for (rule, side, generations) in soups {
        let rule = rule.parse().unwrap();
        let mut alone = soup_on(1, &rule, side, u64::MAX);
        alone.advance(generations).unwrap();
        for threads in [2, 3, 8] {
            let mut shared = soup_on(threads, &rule, side, u64::MAX);
            // With no deadline, whether a step is shared does not depend on the machine's speed.
            for exponent in (0..u64::BITS).filter(|bit| generations >> bit & 1 == 1) {
                assert!(shared.step(exponent, None).unwrap());
            }
            assert!(shared.team.has_shared_a_step(), "{rule} gave {threads} threads too little to do");
            // This also fails if equal squares have come to have different ids.
            assert!(shared.tree.matches(&alone.tree), "{rule} on {threads} threads");
        }
    }
}

#[test]
fn more_threads_than_cores_share_almost_no_memory() {
    const THREADS: usize = 12;
    const MOST_BYTES: u64 = 3 << 20;
    let mut alone = soup_on(1, &Rule::LIFE, 800, u64::MAX);
    let mut shared = soup_on(THREADS, &Rule::LIFE, 800, MOST_BYTES);
    for _ in 0..8 {
        alone.advance(256).unwrap();
        // A deadline that has passed makes every thread pause again and again.
        while !shared.step(8, Some(Instant::now())).unwrap() {
            assert!(shared.tree.store.size_in_bytes() <= MOST_BYTES + THREADS as u64 * Store::BYTES_FOR_A_THREAD);
        }
        assert!(shared.tree.matches(&alone.tree));
    }
    assert!(shared.team.has_shared_a_step());
    assert!(alone.tree.store.size_in_bytes() > 4 * MOST_BYTES, "garbage must have been collected many times");
}
