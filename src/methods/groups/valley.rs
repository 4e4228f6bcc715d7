//! Whether the points of two pieces, laid out along a line, thin out between them.

/// Windows are the distance between the pieces' medians, divided by these.
const DIVISIONS: [usize; 9] = [2, 3, 4, 6, 9, 14, 22, 36, 60];
/// Windows this wide may lie anywhere between the medians. Narrower ones must be at the border.
const WIDE: usize = 4;
/// A window moves by a quarter of its width.
const STEPS: usize = 4;
/// Narrow windows that would hold fewer points than this tell nothing.
const FEWEST_IN_WINDOW: usize = 4;
/// The best of the windows stands this many standard errors high by chance, when a peak holds a quarter of the points.
const CHANCE: f64 = 1.7;
/// Narrower peaks give chance more places to try, and shape more ways to fake a valley.
const NARROWNESS_COST: f64 = 2.6;
/// A valley of fewer points is empty, and its own density is not asked.
const FEWEST_TO_WEIGH: usize = 3;
/// A valley's points must be thinner than the peaks' by two standard errors, and by this share of what its depth
/// implies, up to a limit. A neck or a taper has few points, but they are as dense as any.
const THINNESS_ERRORS: f64 = 2.0;
const IMPLIED_SHARE: f64 = 0.4;
const MOST_IMPLIED: f64 = 2.0;

/// A point on the line, which runs from the first piece to the second.
#[derive(Clone, Copy)]
pub struct Spot {
    pub place: f64,
    pub is_second: bool,
    /// Minus the log of the density around it.
    pub thinness: f64,
}

/// What counts as a valley.
#[derive(Clone, Copy)]
pub struct Demand {
    /// The most that it may hold, as a share of the lower peak beside it.
    pub depth: f64,
    /// If its points must be thinner than the peaks', the log of the least ratio.
    pub thinner: Option<f64>,
}

pub struct Line {
    places: Vec<f64>,
    /// The sum of the thinness before each place.
    thinness: Vec<f64>,
    medians: [f64; 2],
    border: f64,
}

/// The points between two of a line's edges.
#[derive(Clone, Copy)]
struct Window {
    count: usize,
    thinness: f64,
}

impl Line {
    /// `None` unless the second piece lies beyond the first.
    pub fn new(mut spots: Vec<Spot>) -> Option<Self> {
        spots.sort_unstable_by(|a, b| a.place.total_cmp(&b.place));
        let seconds = spots.iter().filter(|spot| spot.is_second).count();
        let firsts = spots.len() - seconds;
        let median = |is_second: bool, count: usize| {
            spots
                .iter()
                .filter(|spot| spot.is_second == is_second)
                .nth(count / 2)
                .map(|spot| spot.place)
        };
        let medians = [median(false, firsts)?, median(true, seconds)?];
        let mut thinness = vec![0.0];
        for spot in &spots {
            thinness.push(thinness[thinness.len() - 1] + spot.thinness);
        }
        (medians[0] < medians[1]).then(|| Self {
            places: spots.iter().map(|spot| spot.place).collect(),
            thinness,
            medians,
            border: spots[firsts - 1].place.midpoint(spots[firsts].place),
        })
    }

    /// By how many standard errors the best valley is deeper than chance would make one, when the border was
    /// picked from among `searched` points. 0 if there is none.
    pub fn valley(&self, demand: Demand, searched: usize) -> f64 {
        let mut best = 0.0;
        for division in DIVISIONS {
            if division > WIDE && self.places.len() < FEWEST_IN_WINDOW * division {
                break;
            }
            best = self.valley_at(division, demand, searched).max(best);
        }
        best
    }

    fn valley_at(&self, division: usize, demand: Demand, searched: usize) -> f64 {
        let width = (self.medians[1] - self.medians[0]) / division as f64;
        let step = width / STEPS as f64;
        // The windows' middles run from one width before the first median to one past the second.
        let middle = |at: usize| self.medians[0] - width + step * at as f64;
        let edge = |at: usize| {
            self.places
                .partition_point(|&place| place < middle(at) - width / 2.0)
        };
        let edges: Vec<usize> = (0..=STEPS * (division + 3)).map(edge).collect();
        let windows: Vec<Window> = edges
            .windows(STEPS + 1)
            .map(|edges| self.window(edges[0], edges[STEPS]))
            .collect();
        let peak = |side: &[Window]| side.iter().copied().max_by_key(|window| window.count);

        let mut best = (0.0, None);
        for at in STEPS + 2..windows.len() - STEPS - 2 {
            if division > WIDE && (middle(at) - self.border).abs() > width {
                continue;
            }
            let (Some(before), Some(after)) = (
                peak(&windows[..=at + 1 - STEPS]),
                peak(&windows[at + STEPS - 1..]),
            ) else {
                continue;
            };
            let low = windows[at].count as f64;
            let high = before.count.min(after.count) as f64;
            if low > demand.depth * high {
                continue;
            }
            let margin = standard_errors(low, high) - by_chance(high, searched);
            if margin > best.0 {
                best = (margin, Some((windows[at], [before, after])));
            }
        }
        match (best, demand.thinner) {
            ((_, Some((valley, peaks))), Some(least)) if !is_thinner(valley, peaks, least) => 0.0,
            ((margin, _), _) => margin,
        }
    }

    fn window(&self, from: usize, to: usize) -> Window {
        Window {
            count: to - from,
            thinness: (self.thinness[to] - self.thinness[from]) / (to - from).max(1) as f64,
        }
    }
}

/// How far two counts are from equal, by their likelihood ratio.
fn standard_errors(low: f64, high: f64) -> f64 {
    let even = low.midpoint(high);
    let term = |count: f64| {
        if count > 0.0 {
            count * (count / even).ln()
        } else {
            0.0
        }
    };
    (2.0 * (term(low) + term(high))).max(0.0).sqrt()
}

fn by_chance(peak: f64, searched: usize) -> f64 {
    let highest_of_all = (2.0 * (searched as f64 / peak.max(1.0)).ln()).sqrt();
    CHANCE + NARROWNESS_COST * (highest_of_all - CHANCE).max(0.0)
}

fn is_thinner(valley: Window, peaks: [Window; 2], least: f64) -> bool {
    if valley.count < FEWEST_TO_WEIGH {
        return true;
    }
    let high = peaks[0].count.min(peaks[1].count);
    // A point's thinness already rests on its near neighbours.
    let variance = |count: usize| 1.0 / count.max(super::graph::NEAR) as f64;
    let by_chance = THINNESS_ERRORS * (variance(valley.count) + variance(high)).sqrt();
    let implied = IMPLIED_SHARE * (high as f64 / valley.count as f64).ln().min(MOST_IMPLIED);
    valley.thinness - peaks[0].thinness.max(peaks[1].thinness) >= least.max(by_chance).max(implied)
}
