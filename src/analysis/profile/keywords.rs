//! The words that set each cluster's texts apart.
//!
//! A word counts once in a text. Words like "the" need no list: they are about as common in the other clusters.

use std::collections::HashMap;

use rayon::prelude::*;
use unicode_segmentation::UnicodeSegmentation;

use super::columns;
use crate::analysis::Study;
use crate::methods::draw_rows;
use crate::partition::Partition;
use crate::random::Stream;

const MOST_KEYWORDS: usize = 10;
/// Shared among the clusters. More texts would hardly change which common words lead.
const TEXTS_READ: usize = 20_000;
const FEWEST_TEXTS_READ_IN_A_CLUSTER: usize = 200;
/// A long document has shown its subject by then.
const MOST_WORDS_READ_IN_A_TEXT: usize = 1000;
/// Anything longer is a hash or an encoded file.
const LONGEST_WORD_BYTES: usize = 100;
/// A word in just one text is that row's, not its cluster's.
const FEWEST_TEXTS: usize = 2;
/// A keyword is at least this many times as common in its cluster as in the rest.
const LEAST_LIFT: f64 = 2.0;
/// The G statistic that one word passes by chance once in a hundred times.
const LEAST_EVIDENCE: f64 = 6.63;

/// One list for each cluster, the most telling word first. They are empty without a text column.
pub fn keywords(study: &Study, partition: &Partition) -> Vec<Vec<String>> {
    let column = columns::text_column(study);
    let Some(texts) = column.and_then(|column| study.table.columns[column].texts.as_ref()) else {
        return vec![Vec::new(); partition.k()];
    };
    let quota = (TEXTS_READ / partition.k().max(1)).max(FEWEST_TEXTS_READ_IN_A_CLUSTER);
    let seed = study.settings.seed;
    let text_of = |point: u32| texts.get(study.features.rows[point as usize] as usize);
    let clusters: Vec<WordCounts> = partition
        .members()
        .into_par_iter()
        .map(|members| WordCounts::of(draw(members, quota, seed).into_iter().map(text_of)))
        .collect();
    let all = WordCounts::sum(&clusters);

    // The more words are tried, the further the luckiest of them gets by chance.
    let tried = all.words.values().filter(|&&texts| texts >= FEWEST_TEXTS);
    let least_evidence = LEAST_EVIDENCE.max(2.0 * (tried.count() as f64).ln());
    clusters
        .par_iter()
        .map(|own| own.keywords(&all, least_evidence))
        .collect()
}

/// At most `quota` members: at random, since a stride could fall in step with the file's order.
fn draw(members: Vec<u32>, quota: usize, seed: u64) -> Vec<u32> {
    let mut rng = Stream::Keywords.generator(seed);
    let places = draw_rows(members.len(), quota, &mut rng);
    places.into_iter().map(|place| members[place]).collect()
}

/// In how many of some texts each word occurs.
#[derive(Default)]
struct WordCounts {
    words: HashMap<String, usize>,
    /// Only those that have words.
    texts: usize,
}

impl WordCounts {
    fn of<'a>(texts: impl Iterator<Item = &'a str>) -> Self {
        let mut counts = Self::default();
        for text in texts {
            let text = text.to_lowercase();
            let mut words: Vec<&str> = text
                .unicode_words()
                .take(MOST_WORDS_READ_IN_A_TEXT)
                .filter(|word| could_be_keyword(word))
                .collect();
            words.sort_unstable();
            words.dedup();
            counts.texts += usize::from(!words.is_empty());
            for word in words {
                counts.add(word, 1);
            }
        }
        counts
    }

    fn sum(parts: &[Self]) -> Self {
        let mut all = Self::default();
        for part in parts {
            all.texts += part.texts;
            for (word, &texts) in &part.words {
                all.add(word, texts);
            }
        }
        all
    }

    fn add(&mut self, word: &str, texts: usize) {
        match self.words.get_mut(word) {
            Some(count) => *count += texts,
            None => _ = self.words.insert(word.to_owned(), texts),
        }
    }

    /// `all` includes these texts.
    fn keywords(&self, all: &Self, least_evidence: f64) -> Vec<String> {
        let mut ranked = Vec::new();
        for (word, &with_word) in &self.words {
            if with_word < FEWEST_TEXTS {
                continue;
            }
            let here = Rate::new(with_word, self.texts);
            let elsewhere = Rate::new(all.words[word] - with_word, all.texts - self.texts);
            let is_commoner = here.share() >= LEAST_LIFT * elsewhere.share();
            if is_commoner && evidence(here, elsewhere) >= least_evidence {
                let lift = here.smoothed_share() / elsewhere.smoothed_share();
                ranked.push((here.share() * lift.ln(), word));
            }
        }
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
        ranked.truncate(MOST_KEYWORDS);
        ranked.into_iter().map(|(_, word)| word.clone()).collect()
    }
}

/// Bare numbers and single ASCII letters name no subject.
fn could_be_keyword(word: &str) -> bool {
    (2..=LONGEST_WORD_BYTES).contains(&word.len()) && word.contains(char::is_alphabetic)
}

/// So many of some texts have a word.
#[derive(Clone, Copy)]
struct Rate {
    with_word: f64,
    texts: f64,
}

impl Rate {
    fn new(with_word: usize, texts: usize) -> Self {
        Self {
            with_word: with_word as f64,
            texts: texts as f64,
        }
    }

    fn share(self) -> f64 {
        self.with_word / self.texts
    }

    /// Never zero, so that it can divide.
    fn smoothed_share(self) -> f64 {
        (self.with_word + 1.0) / (self.texts + 2.0)
    }

    fn log_likelihood(self) -> f64 {
        [self.with_word, self.texts - self.with_word]
            .into_iter()
            .filter(|&count| count > 0.0)
            .map(|count| count * (count / self.texts).ln())
            .sum()
    }
}

/// The G statistic: how much better two rates explain the texts than one.
fn evidence(here: Rate, elsewhere: Rate) -> f64 {
    let pooled = Rate {
        with_word: here.with_word + elsewhere.with_word,
        texts: here.texts + elsewhere.texts,
    };
    2.0 * (here.log_likelihood() + elsewhere.log_likelihood() - pooled.log_likelihood())
}
