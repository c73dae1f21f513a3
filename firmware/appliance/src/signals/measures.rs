//! The measures of disproportionality. `docs/headquarters.md` has the formulas and their sources.

use serde::Serialize;

/// The normal distribution's 97.5th percentile.
const Z: f64 = 1.959_963_984_540_054;

/// How many people reported what.
#[derive(Clone, Copy, Debug)]
pub struct Table {
    /// The drug with the reaction.
    pub both: usize,
    /// The drug, with any reaction.
    pub drug: usize,
    /// The reaction, with any drug.
    pub reaction: usize,
    /// Any drug with any reaction.
    pub all: usize,
}

/// How much more often a pair is reported than the other reports would lead one to expect.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Measures {
    /// The reports that the pair would have if its drug and its reaction had nothing to do with each other.
    pub expected: f64,
    /// The proportional reporting ratio.
    pub prr: f64,
    /// The reporting odds ratio.
    pub ror: f64,
    /// The lower end of its 95% interval.
    pub ror_low: f64,
    /// The upper end.
    pub ror_high: f64,
    /// The information component, shrunk towards zero.
    pub ic: f64,
    /// The lower end of its 95% interval.
    pub ic025: f64,
}

impl Measures {
    pub fn of(Table { both, drug, reaction, all }: Table) -> Self {
        let expected = drug as f64 * reaction as f64 / all as f64;
        let shrunk = both as f64 + 0.5;
        let ic = (shrunk / (expected + 0.5)).log2();
        let ic025 = ic - 3.3 * shrunk.powf(-0.5) - 2.0 * shrunk.powf(-1.5);

        // Someone who reported the drug and the reaction, but apart, stands in two cells.
        let cells = [both, drug - both, reaction - both, (all + both).saturating_sub(drug + reaction)];
        let correction = if cells.contains(&0) { 0.5 } else { 0.0 };
        let [a, b, c, d] = cells.map(|cell| cell as f64 + correction);
        let (prr, ror) = (a / (a + b) / (c / (c + d)), a * d / (b * c));
        let spread = (Z * (1.0 / a + 1.0 / b + 1.0 / c + 1.0 / d).sqrt()).exp();
        Self { expected, prr, ror, ror_low: ror / spread, ror_high: ror * spread, ic, ic025 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rounded(table: Table) -> [f64; 6] {
        let Measures { prr, ror, ror_low, ror_high, ic, ic025, .. } = Measures::of(table);
        [prr, ror, ror_low, ror_high, ic, ic025].map(|value| (value * 1e3).round() / 1e3)
    }

    #[test]
    fn the_measures_follow_their_formulas_and_an_empty_cell_leaves_them_finite() {
        assert_eq!(
            rounded(Table { both: 20, drug: 100, reaction: 120, all: 10_000 }),
            [19.8, 24.5, 14.448, 41.545, 3.592, 2.842]
        );
        assert_eq!(rounded(Table { both: 3, drug: 3, reaction: 3, all: 100 })[..2], [171.5, 1365.0]);
    }
}
