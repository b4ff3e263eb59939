//! NVIDIA's Multi-Instance GPU. A layout is valid when its profiles can be placed on distinct memory slices.
//!
//! A profile is named by its index in [`Card::profiles`], and a layout is a list of those.

use std::collections::BTreeSet;

use podcalc_yaml::Span;

use super::time_slicing::device_name;
use crate::model;

pub(super) const PRODUCT_LABEL: &str = "nvidia.com/gpu.product";
pub(super) const COUNT_LABEL: &str = "nvidia.com/gpu.count";
pub(super) const RESOURCE_PREFIX: &str = "nvidia.com/mig-";

/// The device plugin writes the `+me` of a profile with media extensions like this, since a name cannot hold `+`.
pub(super) const MEDIA_SUFFIX: &str = ".me";

const MAX_INSTANCES_PER_CARD: usize = 7;
/// The search for a layout grows quickly with the number of cards, so it is not run for a node with more.
const MAX_SEARCHED_CARDS: u32 = 8;
/// More instances than any searched node can offer. Larger counts are cut to this, so that sums cannot overflow.
const TOO_MANY_INSTANCES: i128 = 1000;

/// Where an instance of one profile can lie in a card's memory.
#[derive(Debug, PartialEq)]
struct Placement {
    /// The slices at which it may start.
    starts: &'static [u8],
    slices: u8,
}

const EIGHT_SLICES: &[Placement] = &[
    Placement { starts: &[0], slices: 8 },
    Placement { starts: &[0], slices: 4 },
    Placement { starts: &[0, 4], slices: 4 },
    Placement { starts: &[0, 2, 4], slices: 2 },
    Placement { starts: &[0, 2, 4, 6], slices: 2 },
    Placement { starts: &[0, 1, 2, 3, 4, 5, 6], slices: 1 },
];
const FOUR_SLICES: &[Placement] = &[
    Placement { starts: &[0], slices: 4 },
    Placement { starts: &[0, 2], slices: 2 },
    Placement { starts: &[0, 1, 2, 3], slices: 1 },
];
const PROFILES_40GB: &[&str] = &["7g.40gb", "4g.20gb", "3g.20gb", "2g.10gb", "1g.10gb", "1g.5gb"];
const PROFILES_80GB: &[&str] = &["7g.80gb", "4g.40gb", "3g.40gb", "2g.20gb", "1g.20gb", "1g.10gb"];

#[derive(Debug, PartialEq)]
pub struct Card {
    pub name: &'static str,
    /// Largest first. The first takes the whole card.
    pub profiles: &'static [&'static str],
    /// One for each of `profiles`.
    placements: &'static [Placement],
}

pub const CARDS: [Card; 4] = [
    Card { name: "A100-40GB", profiles: PROFILES_40GB, placements: EIGHT_SLICES },
    Card { name: "A100-80GB", profiles: PROFILES_80GB, placements: EIGHT_SLICES },
    Card { name: "H100-80GB", profiles: PROFILES_80GB, placements: EIGHT_SLICES },
    Card { name: "A30", profiles: &["4g.24gb", "2g.12gb", "1g.6gb"], placements: FOUR_SLICES },
];

impl Card {
    /// Finds a card by its own name, or by a product label such as `NVIDIA-A100-SXM4-40GB`.
    pub fn named(product: &str) -> Option<&'static Self> {
        let product = product.to_uppercase();
        let words: Vec<&str> = product.split(['-', ' ']).collect();
        CARDS.iter().find(|card| card.name.split('-').all(|part| words.contains(&part)))
    }

    /// A profile's index. A profile with media extensions takes the same slices as the plain one.
    pub fn profile(&self, name: &str) -> Option<usize> {
        let plain = without_media_suffix(name).unwrap_or(name);
        self.profiles.iter().position(|known| *known == plain)
    }

    /// Whether one card can be cut into these profiles.
    pub fn holds(&self, layout: &[usize]) -> bool {
        layout.len() <= MAX_INSTANCES_PER_CARD && self.can_place(layout, 0)
    }

    /// `taken` has one bit for each slice that is in use.
    fn can_place(&self, layout: &[usize], taken: u16) -> bool {
        let Some((profile, rest)) = layout.split_first() else { return true };
        let placement = &self.placements[*profile];
        for start in placement.starts {
            let needed = ((1_u16 << placement.slices) - 1) << start;
            if taken & needed == 0 && self.can_place(rest, taken | needed) {
                return true;
            }
        }
        false
    }

    /// Every valid layout that has no room for another profile, each sorted largest first.
    pub fn full_layouts(&self) -> Vec<Vec<usize>> {
        let mut full = Vec::new();
        self.add_full_layouts(&[], &mut full);
        full
    }

    fn add_full_layouts(&self, start: &[usize], full: &mut Vec<Vec<usize>>) {
        let mut is_full = true;
        for profile in 0..self.profiles.len() {
            let longer = [start, &[profile]].concat();
            if !self.holds(&longer) {
                continue;
            }
            is_full = false;
            // Following only sorted layouts finds each layout once.
            if longer.is_sorted() {
                self.add_full_layouts(&longer, full);
            }
        }
        if is_full {
            full.push(start.to_vec());
        }
    }

    /// Whether this many cards can offer the `wanted` number of each profile between them.
    fn can_offer(&self, cards: u32, wanted: Vec<u32>) -> bool {
        let layouts = self.full_layouts();
        let slices_per_card = u64::from(self.placements[0].slices);
        // Each entry is what is still wanted after one way of cutting the cards so far.
        let mut remainders = BTreeSet::from([wanted]);
        for cards_left in (0..cards).rev() {
            let mut next = BTreeSet::new();
            for wanted in &remainders {
                for layout in &layouts {
                    let remainder = without(wanted, layout);
                    if self.slices(&remainder) <= u64::from(cards_left) * slices_per_card {
                        next.insert(remainder);
                    }
                }
            }
            remainders = next;
        }
        remainders.iter().any(|remainder| self.slices(remainder) == 0)
    }

    /// The slices that this number of each profile takes.
    fn slices(&self, counts: &[u32]) -> u64 {
        counts.iter().zip(self.placements).map(|(count, each)| u64::from(*count) * u64::from(each.slices)).sum()
    }
}

/// The plain profile of one with media extensions, of which a card has only one set. `None` for any other.
pub(super) fn without_media_suffix(profile: &str) -> Option<&str> {
    profile.strip_suffix("+me").or(profile.strip_suffix(MEDIA_SUFFIX))
}

/// The number of each profile that is still wanted once a card with this layout is there.
fn without(wanted: &[u32], layout: &[usize]) -> Vec<u32> {
    let mut remainder = wanted.to_vec();
    for profile in layout {
        remainder[*profile] = remainder[*profile].saturating_sub(1);
    }
    remainder
}

/// Why a Node's cards cannot offer the MIG resources in its capacity.
pub enum ImpossibleLayout<'a> {
    UnknownProfile { card: &'static Card, profile: &'a str, span: Span },
    MisspelledMedia { profile: &'a str, span: Span },
    TooManyMedia { cards: u32, span: Span },
    DoesNotFit { card: &'static Card, cards: u32, span: Span },
}

/// `None` if the layout is possible, or if the Node's labels do not say enough to tell.
pub fn impossible_layout(node: &model::Node) -> Option<ImpossibleLayout<'_>> {
    let card = Card::named(node.meta.labels.get(PRODUCT_LABEL)?)?;
    let mut wanted = vec![0; card.profiles.len()];
    let mut first_span = None;
    let mut with_media = 0;
    for (resource, amount) in node.capacity.iter() {
        let Some(profile) = resource.strip_prefix(RESOURCE_PREFIX) else { continue };
        if !amount.quantity.is_positive() {
            continue;
        }
        let Some(index) = card.profile(device_name(profile)) else {
            return Some(ImpossibleLayout::UnknownProfile { card, profile, span: amount.span });
        };
        if profile.contains('+') {
            return Some(ImpossibleLayout::MisspelledMedia { profile, span: amount.span });
        }
        let instances = amount.quantity.value().min(TOO_MANY_INSTANCES) as u32;
        wanted[index] += instances;
        if without_media_suffix(device_name(profile)).is_some() {
            with_media += instances;
        }
        first_span.get_or_insert(amount.span);
    }
    let span = first_span?;
    let cards: u32 = node.meta.labels.get(COUNT_LABEL)?.parse().ok()?;
    // A live node's figures are real, and time-slicing may have multiplied them.
    if node.meta.live {
        return None;
    }
    if with_media > cards {
        return Some(ImpossibleLayout::TooManyMedia { cards, span });
    }
    if cards > MAX_SEARCHED_CARDS || card.can_offer(cards, wanted) {
        return None;
    }
    Some(ImpossibleLayout::DoesNotFit { card, cards, span })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn holds(card: &str, layout: &str) -> bool {
        let card = Card::named(card).unwrap();
        card.holds(&layout.split(' ').map(|name| card.profile(name).unwrap()).collect::<Vec<_>>())
    }

    #[test]
    fn a_layout_is_valid_by_its_slices_and_not_by_its_sum() {
        assert!(holds("NVIDIA-A100-SXM4-40GB", "3g.20gb 2g.10gb 1g.5gb 1g.5gb"));
        assert!(!holds("A100-40GB", "3g.20gb 3g.20gb 1g.5gb"));
        assert!(!holds("H100-80GB", "4g.40gb 4g.40gb"));
        assert!(holds("NVIDIA-A30", "2g.12gb 1g.6gb 1g.6gb"));
        assert_eq!(Card::named("A100-80GB").unwrap().profile("1g.5gb"), None);
    }

    #[test]
    fn each_profile_alone_reaches_its_published_count() {
        let card = &CARDS[0];
        let most = |profile| {
            card.full_layouts()
                .iter()
                .map(|layout| layout.iter().filter(|each| **each == profile).count())
                .max()
                .unwrap()
        };
        assert_eq!([0, 1, 2, 3, 4, 5].map(most), [1, 1, 2, 3, 4, 7]);
        assert!(card.can_offer(2, vec![0, 0, 2, 0, 0, 7]));
        assert!(!card.can_offer(2, vec![0, 0, 3, 0, 0, 5]));
    }
}
