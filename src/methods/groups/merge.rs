//! Joining pieces until every border that is left is a gap.

use std::collections::HashMap;

use super::border::{FEW_DIMENSIONS, Origin, Survey};
use super::piece::Piece;
use super::saddle::Pair;
use crate::algebra::quantile;
use crate::error::Result;
use crate::partition::ClusterSet;
use crate::progress::Progress;

/// The margin that makes a border a gap. With it, about one unclustered table in a hundred gets groups.
const GAP: f64 = 1.55;
/// Among this many pieces whose borders are mostly gaps, one border needs only this margin: the rest speak for it.
const MANY: usize = 5;
const AMONG_MANY: f64 = 0.5;
/// In a table that has a gap elsewhere, a valley that only a mixture can see needs this margin.
const BESIDE_A_GAP: f64 = 0.3;

/// Chance gives few borders this margin, and never this share of a clustering's closest ones.
const TELLING: f64 = 1.0;
const MOSTLY: f64 = 0.5;

/// Two pieces that are left alone, such as the halves of a ring, inherit nothing.
const LEAST_HEIRS: usize = 3;

const NOBODY: u32 = u32::MAX;

struct Pieces<'a> {
    survey: &'a Survey<'a>,
    /// One that was joined to another is left empty.
    pieces: Vec<Option<Piece>>,
    owners: Vec<u32>,
    /// As in a [`Pair`].
    sources: Vec<ClusterSet>,
    contacts: Vec<ClusterSet>,
    /// How many links cross each border, the lower number first.
    links: HashMap<[u32; 2], usize>,
    margins: HashMap<[u32; 2], f64>,
}

pub fn until_gaps(
    survey: &Survey<'_>,
    pieces: Vec<Vec<u32>>,
    progress: &Progress,
) -> Result<Vec<Vec<u32>>> {
    let mut pieces = Pieces::new(survey, pieces);
    while let Some(border) = pieces.weak_border().or_else(|| pieces.stray()) {
        progress.check()?;
        pieces.join(border);
    }
    Ok(pieces
        .pieces
        .into_iter()
        .flatten()
        .map(|piece| piece.points)
        .collect())
}

/// How far a clustering's borders follow gaps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gaps {
    /// Its borders cut through dense rows.
    Absent,
    /// There are many clusters, and most have a valley even at their closest border, which slices never do.
    Mostly,
    Clear,
}

pub fn judge(survey: &Survey<'_>, pieces: Vec<Vec<u32>>) -> Gaps {
    let count = pieces.len();
    let mut pieces = Pieces::new(survey, pieces);
    if pieces.weak_border().is_none() {
        return Gaps::Clear;
    }
    let borders = pieces.borders();
    let mut in_valleys = 0;
    for number in 0..count as u32 {
        let closest = borders.iter().find(|border| border.contains(&number));
        in_valleys += usize::from(closest.is_none_or(|&border| pieces.margin(border) > TELLING));
    }
    if count >= MANY && in_valleys as f64 > MOSTLY * count as f64 {
        Gaps::Mostly
    } else {
        Gaps::Absent
    }
}

impl<'a> Pieces<'a> {
    fn new(survey: &'a Survey<'a>, pieces: Vec<Vec<u32>>) -> Self {
        let graph = survey.graph;
        let mut owners = vec![NOBODY; graph.len()];
        for (number, piece) in (0..).zip(&pieces) {
            for &point in piece {
                owners[point as usize] = number;
            }
        }
        let mut links = HashMap::new();
        let mut sources = vec![ClusterSet::NONE; pieces.len()];
        let mut contacts = vec![ClusterSet::NONE; graph.len()];

        for (number, piece) in (0..).zip(&pieces) {
            // The last is for the points that are in no piece.
            let mut counts = vec![0; pieces.len() + 1];
            sources[number as usize].insert(number as usize);
            for &point in piece {
                let others = graph
                    .links(point)
                    .iter()
                    .map(|link| owners[link.row as usize]);
                // Neither loop has a branch, which no processor could predict.
                let is_inside = others
                    .clone()
                    .fold(true, |so_far, other| so_far & (other == number));
                if is_inside {
                    continue;
                }
                let mut touched = ClusterSet::NONE;
                for other in others {
                    let other = pieces.len().min(other as usize);
                    counts[other] += 1;
                    touched.insert(other);
                }
                contacts[point as usize] = touched;
            }
            counts.pop();
            for (other, count) in (0..).zip(counts) {
                if other != number && count > 0 {
                    *links.entry(ordered(number, other)).or_default() += count;
                }
            }
        }
        let pieces = pieces
            .into_iter()
            .map(|points| Some(Piece::new(graph, points)))
            .collect();
        Self {
            survey,
            pieces,
            owners,
            sources,
            contacts,
            links,
            margins: HashMap::new(),
        }
    }

    fn weak_border(&mut self) -> Option<[u32; 2]> {
        let borders = self.borders();
        let Some(lenient) = self.lenient_margin() else {
            return borders
                .into_iter()
                .find(|&border| self.margin(border) < GAP);
        };
        if let Some(&border) = borders
            .iter()
            .find(|&&border| self.margin(border) < lenient)
        {
            return Some(border);
        }
        // A piece stands only as well as its weakest border.
        let mut weakest: HashMap<u32, f32> = HashMap::new();
        for &border in &borders {
            let margin = self.margin(border) as f32;
            for number in border {
                let least = weakest.entry(number).or_insert(margin);
                *least = least.min(margin);
            }
        }
        let margins: Vec<f32> = weakest.into_values().collect();
        let is_vouched = match self.survey.origin {
            _ if margins.is_empty() => true,
            Origin::Mixture => self.survey.is_part() || f64::from(quantile(margins, 1.0)) >= GAP,
            _ => f64::from(quantile(margins, 0.5)) >= GAP,
        };
        borders
            .into_iter()
            .find(|&border| !is_vouched && self.margin(border) < GAP)
    }

    /// A piece too small to be a group, whose links all lead out of the survey, and the largest piece.
    fn stray(&self) -> Option<[u32; 2]> {
        let sizes = (0..)
            .zip(&self.pieces)
            .filter_map(|(number, piece)| Some((piece.as_ref()?.len(), number)));
        let (size, smallest) = sizes.clone().min()?;
        let (_, largest) = sizes.max()?;
        (size < self.survey.least && smallest != largest).then(|| ordered(smallest, largest))
    }

    /// The margin that is enough for one border, if others can speak for it.
    fn lenient_margin(&self) -> Option<f64> {
        match self.survey.origin {
            Origin::Centres if self.pieces.iter().flatten().count() >= MANY => Some(AMONG_MANY),
            Origin::Mixture if self.survey.dimension > FEW_DIMENSIONS => Some(BESIDE_A_GAP),
            _ => None,
        }
    }

    /// The most closely linked first. Joining those first leaves no border that is short only for being a corner.
    fn borders(&self) -> Vec<[u32; 2]> {
        let size = |number: u32| self.pieces[number as usize].as_ref().map_or(1, Piece::len);
        let closeness = |(&border, &links): (&[u32; 2], &usize)| {
            (
                links as f64 / size(border[0]).min(size(border[1])) as f64,
                border,
            )
        };
        let mut borders: Vec<(f64, [u32; 2])> = self.links.iter().map(closeness).collect();
        borders.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        borders.into_iter().map(|(_, border)| border).collect()
    }

    fn margin(&mut self, numbers: [u32; 2]) -> f64 {
        let [Some(first), Some(second)] =
            numbers.map(|number| self.pieces[number as usize].as_ref())
        else {
            return 0.0;
        };
        let pair = Pair {
            pieces: [first, second],
            numbers,
            owners: &self.owners,
            sources: numbers.map(|number| self.sources[number as usize]),
            contacts: &self.contacts,
        };
        *self
            .margins
            .entry(numbers)
            .or_insert_with(|| self.survey.margin(pair))
    }

    /// Two blobs with too shallow a valley between them make a piece that is no blob, whose borders would all fail.
    /// So it keeps those that both had as gaps.
    fn inherited(&mut self, kept: u32, gone: u32) -> Vec<([u32; 2], f64)> {
        let mut inherited = Vec::new();
        if self.margin([kept, gone]) <= 0.0 {
            return inherited;
        }
        for other in (0..self.pieces.len() as u32).filter(|other| ![kept, gone].contains(other)) {
            let mut borders = vec![ordered(kept, other), ordered(gone, other)];
            borders.retain(|border| self.links.contains_key(border));
            let least = borders
                .into_iter()
                .map(|border| self.margin(border))
                .reduce(f64::min);
            if let Some(margin) = least.filter(|&margin| margin >= GAP) {
                inherited.push((ordered(kept, other), margin));
            }
        }
        inherited
    }

    fn join(&mut self, [kept, gone]: [u32; 2]) {
        let inherited = self.inherited(kept, gone);
        let mut points = Vec::new();
        for number in [kept, gone] {
            points.extend(
                self.pieces[number as usize]
                    .take()
                    .into_iter()
                    .flat_map(|piece| piece.points),
            );
        }
        for &point in &points {
            self.owners[point as usize] = kept;
        }
        self.sources[kept as usize] =
            self.sources[kept as usize].union(self.sources[gone as usize]);
        self.pieces[kept as usize] = Some(Piece::new(self.survey.graph, points));
        self.margins
            .retain(|border, _| !border.contains(&kept) && !border.contains(&gone));
        self.margins.extend(inherited);
        // Among few pieces no others vouch for an inherited gap, so every border must stand by itself.
        if self.pieces.iter().flatten().count() < LEAST_HEIRS {
            self.margins.clear();
        }

        for (border, count) in std::mem::take(&mut self.links) {
            let [a, b] = border.map(|number| if number == gone { kept } else { number });
            if a != b {
                *self.links.entry(ordered(a, b)).or_default() += count;
            }
        }
    }
}

fn ordered(a: u32, b: u32) -> [u32; 2] {
    [a.min(b), a.max(b)]
}
