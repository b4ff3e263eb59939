//! Finds the few objects that a selector could match, or whose selectors could match a pod, without trying them all.
//!
//! An entry is an object's place in its list. An index may give too many, and some twice, but never too few. So the
//! caller still matches each one.

use std::hash::BuildHasher;

use foldhash::HashMap;

use super::{LabelSelector, Labels, Operator, Requirement};

#[derive(Clone, Debug, Default)]
pub struct LabelIndex {
    /// By the hash of a label's key and value.
    by_label: HashMap<u64, Vec<usize>>,
    /// Those that no label can rule out.
    pub always: Vec<usize>,
}

impl LabelIndex {
    pub fn add_labels(&mut self, entry: usize, labels: &Labels) {
        for (key, value) in labels.iter() {
            self.by_label.entry(self.hash(key, value)).or_default().push(entry);
        }
    }

    /// Files the entry under the labels of which a pod must have one to match the selector.
    pub fn add_selector(&mut self, entry: usize, selector: &LabelSelector) {
        let Some(requirement) = self.narrowest(selector) else { return self.always.push(entry) };
        for value in &requirement.values {
            self.by_label.entry(self.hash(&requirement.key, value)).or_default().push(entry);
        }
    }

    /// For an index of selectors: adds the entries that may select a pod with these labels.
    pub fn find_by_labels(&self, labels: &Labels, found: &mut Vec<usize>) {
        found.extend_from_slice(&self.always);
        if self.by_label.is_empty() {
            return;
        }
        for (key, value) in labels.iter() {
            found.extend_from_slice(self.get(key, value));
        }
    }

    /// For an index of labels: adds the entries that the selector may match. Gives false if any of them could.
    pub fn find_by_selector(&self, selector: &LabelSelector, found: &mut Vec<usize>) -> bool {
        let Some(requirement) = self.narrowest(selector) else { return false };
        found.extend_from_slice(&self.always);
        for value in &requirement.values {
            found.extend_from_slice(self.get(&requirement.key, value));
        }
        true
    }

    /// Of the requirements that list values, the one whose labels have the fewest entries.
    fn narrowest<'a>(&self, selector: &'a LabelSelector) -> Option<&'a Requirement> {
        let lists = selector.0.iter().filter(|requirement| requirement.operator == Operator::In);
        lists.min_by_key(|list| list.values.iter().map(|value| self.get(&list.key, value).len()).sum::<usize>())
    }

    fn get(&self, key: &str, value: &str) -> &[usize] {
        self.by_label.get(&self.hash(key, value)).map_or(&[], Vec::as_slice)
    }

    fn hash(&self, key: &str, value: &str) -> u64 {
        self.by_label.hasher().hash_one((key, value))
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use podcalc_yaml::Span;

    use super::*;
    use crate::matching::selector_matches;
    use crate::model::Name;

    fn word(rng: &mut Rng) -> Name {
        ["a", "b", "c"][rng.usize(..3)].into()
    }

    fn requirement(rng: &mut Rng) -> Requirement {
        let operator = [Operator::In, Operator::In, Operator::NotIn, Operator::Exists][rng.usize(..4)];
        let values = (0..rng.usize(..3)).map(|_| word(rng)).collect();
        Requirement { key: word(rng), operator, values, span: Span::default() }
    }

    #[test]
    fn no_match_is_missed_in_either_direction() {
        let rng = &mut Rng::with_seed(1);
        let (mut of_labels, mut of_selectors) = (LabelIndex::default(), LabelIndex::default());
        let (mut all_labels, mut selectors) = (Vec::<Labels>::new(), Vec::new());
        for entry in 0..100 {
            all_labels.push((0..rng.usize(..4)).map(|_| (word(rng), word(rng))).collect());
            selectors.push(LabelSelector((0..rng.usize(..3)).map(|_| requirement(rng)).collect()));
            of_labels.add_labels(entry, &all_labels[entry]);
            of_selectors.add_selector(entry, &selectors[entry]);
        }
        for (labelled, labels) in all_labels.iter().enumerate() {
            for (selecting, selector) in selectors.iter().enumerate().filter(|(_, it)| selector_matches(it, labels)) {
                let (mut selected, mut selectors) = (Vec::new(), Vec::new());
                assert!(!of_labels.find_by_selector(selector, &mut selected) || selected.contains(&labelled));
                of_selectors.find_by_labels(labels, &mut selectors);
                assert!(selectors.contains(&selecting));
            }
        }
    }
}
