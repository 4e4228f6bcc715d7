//! Rows with far more columns than there are rows, in as many dimensions as rows and with the same distances.
//! The many trials on a table of genes then cost next to nothing.

use ndarray::Array2;

use crate::algebra;
use crate::geometry::{Form, Geometry, Norm, Space, Vectors};
use crate::settings::Method;

/// With fewer, the trials would not repay the rows' products.
const LEAST_COLUMNS_PER_ROW: usize = 4;
/// The decomposition grows with the cube of the rows.
const MOST_ROWS: usize = 1024;
/// Each row's square is raised by this share, so that rows which depend on each other still decompose.
const RIDGE: f64 = 1e-10;

/// `None` where it would save little, or where the distance or the method depends on the columns themselves.
/// The distances come in a unit of their own.
pub fn of(geometry: &dyn Geometry, method: Method) -> Option<Box<dyn Geometry>> {
    let Form::Vectors(space, norm) = geometry.form() else {
        return None;
    };
    let needs_columns =
        norm == Norm::Manhattan || matches!(method, Method::Groups | Method::Mixture);
    let is_wide = space.len() <= MOST_ROWS && space.dims() >= LEAST_COLUMNS_PER_ROW * space.len();
    if needs_columns || !is_wide {
        return None;
    }
    let points = &space.narrow.points;
    let rows = Array2::from_shape_fn((space.len(), space.dims()), |(row, dim)| {
        f64::from(points.row(row)[dim])
    });
    let mut products = rows.dot(&rows.t());
    for square in products.diag_mut() {
        *square += (RIDGE * *square).max(f64::MIN_POSITIVE);
    }
    let factor = algebra::to_nalgebra(products.view()).cholesky()?.unpack();
    let space = Space::new(algebra::from_nalgebra(&factor).into_shared());
    Some(Box::new(Vectors::new(space, norm)))
}
