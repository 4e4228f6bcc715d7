//! The reader and the distance kernel on their own. Prints lines of `part<TAB>measurement`.

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use fearless_simd::{Level, Simd, SimdBase, SimdFloat, dispatch};
use ndarray::Array2;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use silhouette::Metric;

// As in the program.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Result<(), Box<dyn Error>> {
    // Reading comes first, while the peak memory is still its own.
    if let Some(path) = std::env::args()
        .skip(1)
        .find(|argument| !argument.starts_with('-'))
    {
        let read = || Ok(silhouette::read_features(std::fs::read(&path)?)?);
        let size = read().map(|(_, matrix)| matrix.dim())?;
        let (peak, file) = (
            peak_megabytes().unwrap_or(f64::NAN),
            std::fs::metadata(&path)?.len() as f64 / 1e6,
        );
        let milliseconds = 1e3 * median_seconds(read)?;
        println!(
            "reading {} × {}, {file:.0} MB\t{milliseconds:.0} ms, peak {peak:.0} MB ({:.1} times the file)",
            size.0,
            size.1,
            peak / file
        );
    }

    const STEPS: usize = 20_000_000;
    let spin = || {
        Ok(rayon::broadcast(
            |_| dispatch!(Level::new(), simd => multiply_adds(simd, STEPS)),
        ))
    };
    let peak = spin()?.iter().sum::<usize>() as f64 / median_seconds(spin)?;
    println!(
        "the processor's peak\t{:.0} billion f32 multiply-adds a second",
        peak / 1e9
    );

    const ROWS: usize = 20_000;
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(std::process::id().into());
    let labels: Vec<usize> = (0..ROWS).map(|row| row % 7).collect();
    for dims in [2, 16, 128, 384] {
        let rows = Array2::from_shape_simple_fn((ROWS, dims), || rng.random::<f64>());
        let seconds =
            median_seconds(|| Ok(silhouette::score(rows.view(), &labels, Metric::Euclidean)?))?;
        // Each pair is measured once, at one multiply-add a column.
        let share = (ROWS * ROWS / 2 * dims) as f64 / seconds / peak;
        println!(
            "scoring {ROWS} × {dims}\t{:.0} ms, {:.0}% of that peak",
            1e3 * seconds,
            100.0 * share
        );
    }
    Ok(())
}

fn median_seconds<T>(work: impl Fn() -> Result<T, Box<dyn Error>>) -> Result<f64, Box<dyn Error>> {
    let time = |_| {
        let began = Instant::now();
        black_box(work()).map(|_| began.elapsed().as_secs_f64())
    };
    let mut times = (0..5).map(time).collect::<Result<Vec<f64>, _>>()?;
    times.sort_by(f64::total_cmp);
    Ok(times[2])
}

/// Twelve independent chains in registers, and how many multiply-adds they came to.
#[inline(always)]
fn multiply_adds<S: Simd>(simd: S, steps: usize) -> usize {
    let factor = S::f32s::splat(simd, black_box(1e-9));
    let mut sums = black_box([factor; 12]);
    for _ in 0..steps {
        for sum in &mut sums {
            *sum = factor.mul_add(factor, *sum);
        }
    }
    black_box(sums).len() * steps * S::f32s::LEN
}

fn peak_megabytes() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let kibibytes: f64 = status
        .split("VmHWM:")
        .nth(1)?
        .split_whitespace()
        .next()?
        .parse()
        .ok()?;
    Some(kibibytes * 1024.0 / 1e6)
}
