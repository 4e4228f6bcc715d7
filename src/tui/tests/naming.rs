//! Naming clusters, and the exports that hand them over.

use super::*;
use crate::testing::with_ks;

const SHOPS: &str = "spend,visits\n1.5,20.5\n2.5,21.5\n3.5,19.5\n21.5,2.5\n22.5,3.5\n30.5,1.5\n";

fn shops() -> Rig {
    Rig::new(SHOPS, with_ks(2..=3), (100, 24))
}

fn names(rig: &Rig) -> Vec<String> {
    rig.app.clustering().unwrap().cluster_names.clone()
}

fn export(rig: &mut Rig, name: &str) -> String {
    let path = rig.folder.path().join(name);
    assert_shows(&rig.press(&format!("e{}\n", path.display())), "Saved");
    std::fs::read_to_string(path).unwrap()
}

#[test]
fn a_name_starts_from_the_suggestion() {
    let mut rig = shops();
    assert_shows(&rig.press("2r"), "Name cluster 1: ");
    rig.press("\n");
    let suggestion = names(&rig).remove(0);
    assert!(suggestion.contains("visits"), "{suggestion}");
    rig.press("r\t!\njrBig\n");
    assert_eq!(names(&rig), [format!("{suggestion}!"), "Big".to_owned()]);
    assert_shows(&rig.press("krBig\n"), "Another cluster is called");
    rig.press("rLost\x1b");
    assert_eq!(names(&rig)[0], format!("{suggestion}!"));
}

#[test]
fn names_show_in_every_view_export_and_command() {
    let mut rig = shops();
    rig.press("rOften\nGrBig\n");
    for view in ["1", "2", "3", "5", "6"] {
        assert_shows(&rig.press(view), "Often");
    }
    for name in [
        "a.csv",
        "a.json",
        "a.svg",
        "a.txt",
        "a.profile.csv",
        "a.html",
        "a.model.json",
    ] {
        assert_shows(&export(&mut rig, name), "Often");
    }
    assert!(export(&mut rig, "b.profile.csv").starts_with("cluster,column,"));
    rig.press("y");
    let Some(Effect::Copy(command)) = rig.effects.pop() else {
        panic!("nothing was copied");
    };
    assert_shows(&command, "--names Often,Big");
}

#[test]
fn names_outlast_steps_later_outcomes_and_an_undo() {
    let mut rig = shops();
    rig.press("→");
    rig.tap('→');
    let late: Vec<Event> = rig.take_jobs().into_iter().flat_map(results).collect();
    rig.press("←←rOften\n");
    for event in late {
        rig.app.update(event);
        assert_eq!(names(&rig), ["Often", "2"]);
    }
    rig.press("→");
    assert_eq!(names(&rig), ["1", "2", "3"]);
    rig.press("←x");
    assert_eq!(names(&rig), ["1", "2"]);
    rig.press("u");
    assert_eq!(names(&rig), ["Often", "2"]);
}

#[test]
fn given_names_do_not_hold_back_a_change() {
    let settings = Settings {
        names: vec!["Often".to_owned(), "Big".to_owned()],
        ..with_ks(2..=3)
    };
    let mut rig = Rig::new(SHOPS, settings, (100, 24));
    assert_eq!(names(&rig), ["Often", "Big"]);
    assert!(!rig.press("X").contains("Undone"));
    assert_eq!(names(&rig), ["1", "2"]);
    rig.press("u");
    assert_eq!(names(&rig), ["Often", "Big"]);
}

#[test]
fn tab_goes_round_every_format() {
    let mut rig = shops();
    rig.press("e");
    for ending in [
        "json",
        "svg",
        "html",
        "profile.csv",
        "model.json",
        "txt",
        "csv",
    ] {
        assert_shows(&rig.press("\t"), &format!("data-k2.{ending}\n"));
    }
}

#[test]
fn saving_a_model_tells_when_it_holds_rows() {
    let mut rig = shops();
    export(&mut rig, "centres.model.json");
    assert!(!rig.screen().contains("values of some rows"));
    rig.press("MM");
    export(&mut rig, "medoids.model.json");
    assert_shows(&rig.screen(), "values of some rows");
}

#[test]
fn one_row_under_a_model_shows_no_scores() {
    let file = crate::settings::ModelFile {
        path: "a.model.json".into(),
        bytes: export(&mut shops(), "a.model.json").into_bytes().into(),
    };
    let settings = Settings {
        model: Some(file),
        ..Settings::default()
    };
    for keys in ["1", "1t", "2", "3", "4", "5"] {
        let mut rig = Rig::new("spend,visits\n2.5,20.5\n", settings.clone(), (120, 36));
        let screen = rig.press(keys);
        assert_shows(&screen, "1 row placed");
        for figure in ["NaN", "0.00", "lean"] {
            assert!(!screen.contains(figure), "{figure} in\n{screen}");
        }
    }
}
