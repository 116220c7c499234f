//! What each night did, and what is wrong now.

use crate::daemon::QUICK;
use crate::released::released;
use crate::support::Folder;

#[test]
fn each_start_is_a_night_with_its_own_summary() {
    let folder = Folder::new();
    for generations in [2, 0, 1] {
        folder.run(&format!("{QUICK}|--generations|{generations}"));
    }
    let nights = folder.catalogue().nights_until(9, 9).unwrap();
    let spans: Vec<_> = nights.iter().map(|it| (it.first_generation, it.generations)).collect();
    assert_eq!(spans, [(3, 1), (1, 2)]);
    assert!(folder.has_event("night 2 is over: 1 generation"));
}

#[test]
fn a_released_run_has_its_night_and_that_nights_gain() {
    let [night] = released().catalogue().nights_until(9, 9).unwrap().try_into().unwrap();
    let told = "1 generation (1 promoted); +241 ± 196 Elo in 18 direct games; \
                077d42856e29 went live on site; 077d42856e29 went live on weights";
    assert_eq!(night.to_string(), told);
}
