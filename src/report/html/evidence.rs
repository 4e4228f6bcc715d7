//! How far to trust the clusters: the silhouette plot, the score by k, and stability.

use maud::{Markup, html};

use super::markup::{bar, cluster_name, cut_note, figure, note, section, table};
use crate::analysis::{Clustering, Outcome};
use crate::report::facts;
use crate::report::svg::{k_chart, silhouette_plot};

pub fn plot(chosen: &Clustering) -> Markup {
    let drawing = silhouette_plot::draw(chosen, 0.0);
    let body = html! {
        (figure(drawing, silhouette_plot::WIDTH, "Every row's silhouette, by cluster"))
        (note(
            "Each cluster's rows run from its best placed to its worst. A wide, blunt shape is a \
             well-separated cluster; rows to the left of 0 are closer to another."
        ))
    };
    section("How well the rows sit", body)
}

pub fn by_k(outcome: &Outcome, chosen: &Clustering) -> Markup {
    let drawing = k_chart::draw(outcome, chosen, 0.0);
    let mut key = format!("{}.", facts::legend(outcome).join(", "));
    if facts::has_baseline(outcome) {
        key += " A score means little unless it beats the baseline, which is what a table like \
                this one would score with no clusters in it.";
    }
    if outcome.clusterings.iter().any(|it| !it.scores.is_exact()) {
        key += " ≈ marks an estimate, and ± its 95% margin.";
    }
    let mut grid = facts::by_k(outcome);
    // It means nothing without the method's own units, and the table needs the room.
    grid.remove("inertia");
    let body = html! {
        div.beside {
            (figure(drawing, k_chart::WIDTH, "Mean silhouette by k"))
            div { (table(&grid)) (note(&key)) }
        }
    };
    section("How many clusters", body)
}

pub fn stability(chosen: &Clustering, listed: &[usize]) -> Markup {
    let body = match chosen.stability() {
        Some(overlaps) => stability_table(chosen, overlaps, listed),
        None if chosen.is_given() => note("Not measured: these clusters were given, not found."),
        None => note("Not measured. --evidence yes measures it, where there are enough rows."),
    };
    section("Stability", body)
}

fn stability_table(chosen: &Clustering, overlaps: &[f64], listed: &[usize]) -> Markup {
    let key = format!(
        "The clustering was run again on resampled rows. At 1 a cluster came back whole every \
         time; over {} it is solid, and under {} it dissolves.",
        facts::SOLID,
        facts::DISSOLVES
    );
    html! {
        (note(&key))
        table.stability { tbody {
            @for &cluster in listed {
                tr {
                    th.left scope="row" { (cluster_name(chosen, cluster)) }
                    td { (bar(chosen, cluster, overlaps[cluster])) }
                    td.left { (facts::stability(overlaps[cluster])) }
                }
            }
        } }
        (cut_note(listed.len(), chosen.k(), "clusters", "json"))
    }
}
