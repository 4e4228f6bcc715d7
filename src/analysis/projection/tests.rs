use super::*;
use crate::settings::Settings;
use crate::testing::{assert_close, blobs, study, to_csv, with_ks};

fn map_of(text: &str, settings: Settings) -> Projection {
    Projection::new(&study(text, settings).unwrap(), &Progress::default()).unwrap()
}

fn under(metric: Metric) -> Settings {
    Settings {
        metric: Some(metric),
        ..with_ks([2])
    }
}

fn assert_along(projection: &Projection, axis: usize, wanted: &[f64]) {
    assert_eq!(projection.places.len(), wanted.len());
    for (place, &wanted) in projection.places.iter().zip(wanted) {
        assert_close(place[axis].into(), wanted, 1e-5);
    }
}

#[test]
fn places_stay_together_across_the_date_line() {
    let text = "lat,lon\n-20.5,178.5\n-18.5,-179.5\n-16.5,-177.5\n";
    let map = map_of(text, under(Metric::Haversine));
    assert_eq!(map.axes, ["longitude", "latitude"]);
    assert_along(&map, 0, &[0.0, 0.5, 1.0]);
    assert_along(&map, 1, &[0.0, 0.5, 1.0]);
}

#[test]
fn distances_along_a_line_are_drawn_as_that_line() {
    let text = "a,b,c,d\n0,1.5,4.5,6\n1.5,0,3,4.5\n4.5,3,0,1.5\n6,4.5,1.5,0\n";
    let mut map = map_of(text, under(Metric::Precomputed));
    assert_eq!(map.plane, Plane::Distances);
    if map.places[0][0] > 0.5 {
        map.places.reverse();
    }
    assert_along(&map, 0, &[0.0, 0.25, 0.75, 1.0]);
}

#[test]
fn a_component_is_not_named_as_a_column() {
    let text = to_csv(&blobs(40, 4, 2, 3.0, 1));
    for components in [1, 2] {
        let settings = Settings {
            pca: Some(components),
            ..with_ks([2])
        };
        let map = map_of(&text, settings);
        assert_eq!(map.plane, Plane::Components);
        assert!(map.axes[0].starts_with("PC1"));
    }
}

#[test]
fn where_components_show_little_another_plane_parts_the_clusters() {
    let progress = Progress::default();
    let text = to_csv(&blobs(60, 100, 1, 0.0, 2));
    let study = study(&text, with_ks([2])).unwrap();
    assert!(Projection::new(&study, &progress).unwrap().shows_little());
    for k in [2, 3] {
        let partition = Partition::from_keys((0..60).map(|point| Some(point % k)));
        let map = Projection::separating(&study, &partition, &progress).unwrap();
        assert!(!map.shows_little());

        // The plane holds all the variance that there is between so few centres.
        let space = study.geometry.points();
        let centers = partition.means(100, |point| space.row(point).iter().copied());
        let cloud = Cloud::new(space);
        let plane = cloud.separating_plane(&partition, &progress).unwrap();
        assert_close(plane.column(0).dot(&plane.column(1)), 0.0, 1e-9);
        let between = centers.var_axis(Axis(0), 0.0).sum();
        assert_close(
            centers.dot(&plane).var_axis(Axis(0), 0.0).sum(),
            between,
            1e-9,
        );
    }
}
