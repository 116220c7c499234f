use std::time::Duration;

use yonabe_gate::{Settings, choose_anchors};

fn chosen(earlier: &[(char, f64)], outside: &[char], seconds: u64) -> String {
    let cost = |anchor: &char| Duration::from_secs(if *anchor == 'Y' { 10 } else { 1 });
    choose_anchors(earlier, outside, Duration::from_secs(seconds), cost).into_iter().collect()
}

#[test]
fn a_champion_meets_its_predecessor_first_and_others_as_time_allows() {
    let line = [('0', 0.0), ('a', 250.0), ('b', 380.0), ('c', 420.0)];
    assert_eq!(chosen(&line, &['Y', 'F'], 0), "c");
    assert_eq!(chosen(&line, &['Y', 'F'], 3), "cF0");
    assert_eq!(chosen(&line, &['Y', 'F'], 60), "cYF0a");
    assert_eq!(chosen(&line[..1], &[], 60), "0");
    assert_eq!(chosen(&[], &[], 60), "");
}

#[test]
fn an_anchor_that_is_left_far_behind_is_retired() {
    assert_eq!(chosen(&[('0', 0.0), ('a', 500.0), ('b', 700.0)], &[], 60), "ba");
}

#[test]
fn impossible_settings_are_named() {
    let refused = |json: &str| {
        serde_json::from_str::<Settings>(json).unwrap().validate().err().map(|e| e.key)
    };
    let anchor = r#"{"name": "gps", "command": "gpsusi", "nodes": 100}"#;
    assert_eq!(refused(&format!(r#"{{"anchors": [{anchor}]}}"#)), None);
    assert_eq!(refused(&format!(r#"{{"anchors": [{anchor}, {anchor}]}}"#)), Some("anchors.name"));
    assert_eq!(refused(r#"{"nodes": 0}"#), Some("nodes"));
    assert_eq!(refused(r#"{"check_share": 1.5}"#), Some("check_share"));
}
