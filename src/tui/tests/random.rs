//! Random keys, sizes and late results.

use std::collections::VecDeque;
use std::sync::Arc;

use crossterm::event::KeyModifiers;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::*;
use crate::testing::{FIVE_POINTS, PENGUINS, analyse, rng, with_ks, with_labels};
use crate::tui::keys::{self, Action, Key};

#[test]
fn every_view_fits_any_size() {
    let mut rig = Rig::new(
        PENGUINS,
        Settings {
            ks: vec![2, 9],
            ..with_labels("species")
        },
        (80, 24),
    );
    for keys in [
        "", "←←\t", "z", "\t", "o", "2", "\t", "3", "4", "5", "G", "6", "MMM", "1t", "?", "v", "e",
    ] {
        rig.press(keys);
        for (width, height) in [0, 1, 2, 3, 5, 7, 12, 30, 63, 64, 70, 250]
            .into_iter()
            .flat_map(|width| {
                [0, 1, 2, 3, 4, 5, 6, 7, 8, 10, 13, 17, 18, 36, 70].map(|height| (width, height))
            })
        {
            rig.app.update(Event::Resized(Size { width, height }));
            rig.settle();
            let screen = rig.screen();
            assert!(
                width < 12 || height < 1 || screen.contains("data.csv"),
                "{screen}"
            );
        }
    }
}

#[test]
fn no_result_for_old_settings_is_ever_shown() {
    let short: String = PENGUINS
        .lines()
        .step_by(8)
        .map(|line| format!("{line}\n"))
        .collect();
    // An export would write wherever the random keys pointed it.
    let keys: Vec<Key> = keys::all()
        .filter(|bound| bound.1 != Action::Export)
        .map(|bound| bound.0)
        .collect();
    for seed in 0..12 {
        let mut rng = rng(seed);
        let (text, settings) = [
            (&*short, with_ks(2..=4)),
            (FIVE_POINTS, with_labels("k2,k3")),
            (&short, with_labels("island")),
        ][seed as usize % 3]
            .clone();
        let mut rig = Rig::unstarted(text, settings, (100, 30));
        // Each job's results keep their order, but come at any time, and no job is ever cancelled.
        let mut pending: Vec<VecDeque<Event>> = Vec::new();
        for _ in 0..500 {
            let event = match (rng.random_range(0..10), *keys.choose(&mut rng).unwrap()) {
                (0, _) => Event::Resized(Size {
                    width: rng.random_range(0..150),
                    height: rng.random_range(0..50),
                }),
                (1..6, _) if !pending.is_empty() => {
                    let job = rng.random_range(0..pending.len());
                    pending[job].pop_front().unwrap()
                }
                (_, Key::Plain(code)) => Event::Key(code.into()),
                (_, Key::Control(letter)) => {
                    Event::Key(KeyEvent::new(KeyCode::Char(letter), KeyModifiers::CONTROL))
                }
            };
            rig.app.update(event);
            pending.extend(rig.take_jobs().into_iter().map(|job| results(job).into()));
            pending.retain(|events| !events.is_empty());
            rig.screen();
            assert!(
                rig.app
                    .study()
                    .is_none_or(|study| study.settings == rig.app.computation.recipe.settings)
            );
            assert!(
                rig.app
                    .outcome()
                    .is_none_or(|outcome| Arc::ptr_eq(&outcome.study, rig.app.study().unwrap())),
                "seed {seed}"
            );
        }
        pending
            .into_iter()
            .flatten()
            .for_each(|event| rig.app.update(event));
        rig.settle();
        assert!(!rig.app.is_waiting());

        let (study, shown) = rig.app.shown().unwrap();
        let ks = if shown.is_given() {
            Vec::new()
        } else {
            vec![shown.k()]
        };
        let afresh = analyse(
            text,
            Settings {
                ks,
                methods: shown.method().into_iter().collect(),
                scale: study.scaling.applied,
                ..study.settings.clone()
            },
        )
        .unwrap();
        let again = afresh.find(shown.choice).unwrap();
        assert_eq!(
            (again.partition(), again.scores.mean),
            (shown.partition(), shown.scores.mean)
        );
    }
}
