//! NVIDIA's Multi-Instance GPU. A layout is valid when its profiles can be placed on distinct memory slices.

/// Where a profile may start, and how many slices it takes.
type Shape = (&'static [u8], u8);

const OF_EIGHT: &[Shape] =
    &[(&[0], 8), (&[0], 4), (&[0, 4], 4), (&[0, 2, 4], 2), (&[0, 2, 4, 6], 2), (&[0, 1, 2, 3, 4, 5, 6], 1)];
const OF_FOUR: &[Shape] = &[(&[0], 4), (&[0, 2], 2), (&[0, 1, 2, 3], 1)];
const PROFILES_80GB: &[&str] = &["7g.80gb", "4g.40gb", "3g.40gb", "2g.20gb", "1g.20gb", "1g.10gb"];

#[derive(Debug, PartialEq)]
pub struct Card {
    pub name: &'static str,
    /// Largest first, in the order of `shapes`.
    pub profiles: &'static [&'static str],
    shapes: &'static [Shape],
}

pub const CARDS: [Card; 4] = [
    Card {
        name: "A100-40GB",
        profiles: &["7g.40gb", "4g.20gb", "3g.20gb", "2g.10gb", "1g.10gb", "1g.5gb"],
        shapes: OF_EIGHT,
    },
    Card { name: "A100-80GB", profiles: PROFILES_80GB, shapes: OF_EIGHT },
    Card { name: "H100-80GB", profiles: PROFILES_80GB, shapes: OF_EIGHT },
    Card { name: "A30", profiles: &["4g.24gb", "2g.12gb", "1g.6gb"], shapes: OF_FOUR },
];

impl Card {
    /// From its own name, or from a product label such as `NVIDIA-A100-SXM4-40GB`.
    pub fn named(product: &str) -> Option<&'static Self> {
        let product = product.to_uppercase();
        CARDS.iter().find(|card| card.name.split('-').all(|part| product.split(['-', ' ']).any(|word| word == part)))
    }

    /// Its index in `profiles`. A profile with media extensions takes the same slices as the plain one.
    pub fn profile(&self, name: &str) -> Option<usize> {
        self.profiles.iter().position(|known| *known == name.trim_end_matches("+me").trim_end_matches(".me"))
    }

    /// Whether one card can be cut into these profiles.
    pub fn holds(&self, layout: &[usize]) -> bool {
        fn place(card: &Card, layout: &[usize], taken: u16) -> bool {
            let Some((profile, rest)) = layout.split_first() else { return true };
            let (starts, slices) = card.shapes[*profile];
            starts
                .iter()
                .map(|start| ((1_u16 << slices) - 1) << start)
                .any(|wanted| taken & wanted == 0 && place(card, rest, taken | wanted))
        }
        layout.len() <= 7 && place(self, layout, 0)
    }

    /// Every valid layout that has no room for another profile, each sorted largest first.
    pub fn full_layouts(&self) -> Vec<Vec<usize>> {
        let with = |layout: &[usize], profile| [layout, &[profile]].concat();
        let (mut open, mut full) = (vec![Vec::new()], Vec::new());
        while let Some(layout) = open.pop() {
            let addable: Vec<usize> =
                (0..self.profiles.len()).filter(|profile| self.holds(&with(&layout, *profile))).collect();
            open.extend(
                addable
                    .iter()
                    .rev()
                    .filter(|profile| layout.last().is_none_or(|last| last <= profile))
                    .map(|profile| with(&layout, *profile)),
            );
            full.extend(addable.is_empty().then_some(layout));
        }
        full
    }

    /// Whether this many cards can offer these numbers of each profile between them.
    pub fn can_offer(&self, cards: u32, wanted: Vec<u32>) -> bool {
        let layouts = self.full_layouts();
        // What may still be lacking after each card. There are at most 7 instances on each of 16 cards.
        let mut states = std::collections::BTreeSet::from([wanted]);
        for cards_left in (0..cards).rev() {
            let less = |state: &Vec<u32>, layout: &Vec<usize>| {
                (0..state.len())
                    .map(|profile| {
                        state[profile].saturating_sub(layout.iter().filter(|each| **each == profile).count() as u32)
                    })
                    .collect::<Vec<_>>()
            };
            let slices = |state: &Vec<u32>| {
                state
                    .iter()
                    .zip(self.shapes)
                    .map(|(count, (_, slices))| u64::from(*count) * u64::from(*slices))
                    .sum::<u64>()
            };
            let next = states.iter().flat_map(|state| layouts.iter().map(move |layout| less(state, layout)));
            states =
                next.filter(|state| slices(state) <= u64::from(cards_left) * u64::from(self.shapes[0].1)).collect();
        }
        states.iter().any(|state| state.iter().all(|lacking| *lacking == 0))
    }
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
