//! `teem info --identify`

use super::Sandbox;
use serde_json::json;

#[test]
fn known_objects_have_their_known_figures() {
    let sandbox = Sandbox::new();
    for (pattern, expected) in [
        ("block", json!({"kind": "still life", "period": 1, "displacement": [0, 0], "heat": 0.0, "apgcode": "xs4_33"})),
        ("blinker", json!({"kind": "oscillator", "period": 2, "heat": 4.0, "volatility": 0.8, "bounding_box": [3, 3]})),
        ("pulsar", json!({"period": 3, "populations": [48, 72], "bounding_box": [15, 15], "name": "pulsar"})),
        ("glider", json!({"kind": "spaceship", "displacement": [1, 1], "speed": "c/4 diagonal", "heat": 4.0})),
        ("xq4_6frc", json!({"period": 4, "speed": "c/2 orthogonal", "heat": 11.0, "volatility": null})),
        ("xq7_3nw17862z6952", json!({"speed": "c/7 orthogonal", "apgcode": "xq7_3nw17862z6952"})),
        ("r-pentomino", json!({"kind": "unstable", "period": null, "apgcode": null})),
        ("gosper-glider-gun", json!({"kind": "unknown"})),
    ] {
        let identity = &sandbox.json(&format!("info {pattern} --identify"))["identity"];
        for (key, value) in expected.as_object().unwrap() {
            assert_eq!(&identity[key], value, "{pattern}: {identity}");
        }
    }
    assert!(sandbox.text("info r-pentomino --identify").contains("Settled at generation 1,103"));
}

#[test]
fn any_rule_and_any_board_is_served() {
    let sandbox = Sandbox::new();
    for (text, kind, period, apgcode) in [
        ("x = 3, y = 3, rule = B3/S23:T20,20\nbo$2bo$3o!", "spaceship", json!(4), json!("xq4_153")),
        ("x = 8, y = 1, rule = B3/S23:T8,2\n8o!", "still life", json!(1), json!(null)),
        ("x = 3, y = 1, rule = LifeHistory\nACAD!", "oscillator", json!(2), json!("xp2_7")),
        ("x = 2, y = 2, rule = /2/3\nAB$AB!", "spaceship", json!(1), json!("xq1_03_3")),
        ("x = 5, y = 3, rule = WireWorld\n.BAC$C3.C$.3C!", "oscillator", json!(8), json!(null)),
        ("x = 0, y = 0\n!", "empty", json!(null), json!(null)),
    ] {
        sandbox.write("a.rle", text);
        let identity = &sandbox.json("info a.rle --identify")["identity"];
        assert_eq!(
            [&identity["kind"], &identity["period"], &identity["apgcode"]],
            [&json!(kind), &period, &apgcode],
            "{text}"
        );
    }
}
