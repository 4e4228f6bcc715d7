//! Each panel is drawn alone and read back as a person would: by the labels on its axes.

use ::svg::node::Attributes;
use ::svg::node::element::Group;
use ::svg::node::element::tag::Type;
use ::svg::parser::Event;

use super::*;
use crate::settings::Settings;
use crate::testing::*;

/// Places are rounded to a tenth of a pixel, and a unit of score is about 200 pixels or more.
const TOLERANCE: f64 = 1e-3;

struct Element {
    tag: String,
    attributes: Attributes,
    text: String,
}

impl Element {
    fn number(&self, name: &str) -> f64 {
        self.attributes[name].parse().unwrap()
    }

    fn points(&self) -> Vec<(f64, f64)> {
        let pairs = self.attributes["points"].split_whitespace();
        pairs
            .map(|pair| pair.split_once(',').unwrap())
            .map(|(x, y)| (x.parse().unwrap(), y.parse().unwrap()))
            .collect()
    }
}

struct Picture(Vec<Element>);

impl Picture {
    fn of(panel: Group, width: f64) -> Self {
        let source = draw::sheet(width, PANEL_HEIGHT, "title")
            .add(panel)
            .to_string();
        let mut elements = Vec::new();
        for event in ::svg::read(&source).unwrap() {
            match event {
                Event::Tag(tag, Type::Start | Type::Empty, attributes) => elements.push(Element {
                    tag: tag.to_owned(),
                    attributes,
                    text: String::new(),
                }),
                Event::Text(text) => elements.last_mut().unwrap().text = text.trim().to_owned(),
                Event::Error(error) => panic!("{error}"),
                _ => {}
            }
        }
        let picture = Self(elements);
        for text in picture.all("text") {
            assert!((0.0..width).contains(&text.number("x")), "{}", text.text);
        }
        picture
    }

    fn all(&self, tag: &str) -> Vec<&Element> {
        self.0.iter().filter(|element| element.tag == tag).collect()
    }

    fn label(&self, text: &str) -> &Element {
        self.0.iter().find(|element| element.text == text).unwrap()
    }
}

fn penguins() -> Outcome {
    let settings = Settings {
        ks: vec![2, 3, 5],
        ..with_labels("species")
    };
    analyse(PENGUINS, settings).unwrap()
}

/// A cluster's s(i), from the highest down.
fn sorted_scores(clustering: &Clustering, cluster: usize) -> Vec<f64> {
    let members = clustering
        .partition()
        .assigned()
        .filter(|&(_, other)| other == cluster);
    let mut scores: Vec<f64> = members
        .map(|(point, _)| clustering.scores.row(point).unwrap().s())
        .collect();
    scores.sort_by(|a, b| b.total_cmp(a));
    scores
}

#[test]
fn the_plot_has_a_bar_for_each_row_and_a_line_at_the_mean() {
    for clustering in &penguins().clusterings {
        let picture = Picture::of(
            silhouette_plot::draw(clustering, 0.0),
            silhouette_plot::WIDTH,
        );
        let zero = picture.label("0.0").number("x");
        let unit = picture.label("1.0").number("x") - zero;
        let outlines = picture.all("polygon");
        assert_eq!(outlines.len(), clustering.k());

        let mut foot_of_last = 0.0;
        for (outline, &cluster) in outlines.iter().zip(&clustering.appearance.order) {
            let corners = outline.points();
            let scores = sorted_scores(clustering, cluster);
            let bars = corners[1..corners.len() - 1].chunks(2);
            assert_eq!(bars.len(), scores.len());
            for (bar, score) in bars.zip(&scores) {
                assert_eq!(bar[0].0, bar[1].0);
                assert!(((bar[0].0 - zero) / unit - score).abs() < TOLERANCE);
            }

            let top = corners[0].1;
            let foot = corners[corners.len() - 1].1;
            assert!(foot_of_last < top && foot <= draw::BOTTOM);
            let name = picture.label(&clustering.cluster_names[cluster]);
            assert!((top..foot).contains(&name.number("y")));
            foot_of_last = foot;
        }

        let lines = picture.all("line");
        let dashed = lines
            .iter()
            .find(|line| line.attributes.contains_key("stroke-dasharray"));
        for end in ["x1", "x2"] {
            let drawn = (dashed.unwrap().number(end) - zero) / unit;
            assert!((drawn - clustering.scores.mean).abs() < TOLERANCE);
        }
    }
}

#[test]
fn the_chart_has_a_dot_at_each_k_and_mean() {
    let outcome = penguins();
    let panel = k_chart::draw(&outcome, outcome.best(), 0.0);
    let picture = Picture::of(panel, k_chart::WIDTH);
    let zero = picture.label("0.0").number("y") - draw::HALF_TEXT_HEIGHT;
    let tenth = picture.label("0.1").number("y") - draw::HALF_TEXT_HEIGHT;
    let unit = 10.0 * (zero - tenth);
    let dots = picture.all("circle");
    assert_eq!(dots.len(), outcome.clusterings.len());

    let mut found = Vec::new();
    for clustering in &outcome.clusterings {
        let x = picture.label(&clustering.k().to_string()).number("x");
        let is_hollow = |dot: &Element| &*dot.attributes["fill"] == "white";
        let is_its_dot =
            |dot: &Element| dot.number("cx") == x && is_hollow(dot) == clustering.is_given();
        let dot = dots.iter().find(|dot| is_its_dot(dot)).unwrap();
        let drawn = (zero - dot.number("cy")) / unit;
        assert!((drawn - clustering.scores.mean).abs() < TOLERANCE);
        assert_eq!(dot.number("r") == 5.0, clustering == outcome.best());
        if !clustering.is_given() {
            found.push((x, dot.number("cy")));
        }
    }
    assert_eq!(picture.all("polyline")[0].points(), found);
}
