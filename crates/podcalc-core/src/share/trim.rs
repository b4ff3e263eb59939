//! Keeps only what affects the result, by removing one part after another and asking the engine.

use super::outcome::Judge;
use super::tree::{self, Tree};
use crate::options::Options;

/// A few seconds of [`Judge::work`]. What is untried by then stays.
const MAX_WORK: usize = 40 << 20;

#[derive(Clone, PartialEq)]
enum Step {
    Key(String),
    Item(usize),
    /// Every item of a list that has this `kind`, which for most is none.
    Each(String),
}

struct Trimmer {
    judge: Judge,
    /// A list of the documents. Text that does not parse is one scalar.
    root: Tree,
}

pub fn essentials(text: &str, options: &Options) -> String {
    let mut documents = Vec::new();
    for (stretch, is_document) in tree::stretches(text) {
        let is_filler =
            |line: &str| line.trim().is_empty() || ["#", "---", "```"].iter().any(|it| line.starts_with(it));
        match is_document.then(|| tree::parse(stretch)).flatten() {
            // `kubectl describe` text can pass for YAML, but is read by its layout.
            Some(trees) if trees.iter().all(|tree| tree.get("Name").is_none()) => documents.extend(trees),
            _ if stretch.lines().all(is_filler) => {}
            _ => documents.push(Tree::Scalar(stretch.trim_end().into())),
        }
    }
    let mut trimmer = Trimmer { judge: Judge::new(text, options), root: Tree::List(documents) };
    if !trimmer.judge.accept_rewriting(&written(&trimmer.root)) {
        return text.into();
    }
    // Alike parts go together first, so that a thousand pods take no more trials than one.
    trimmer.prune(&mut Vec::new(), true);
    trimmer.prune(&mut Vec::new(), false);
    written(&trimmer.root)
}

fn written(root: &Tree) -> String {
    if let Tree::List(documents) = root { tree::write_all(documents) } else { String::new() }
}

impl Trimmer {
    /// Tries to remove each child of what `path` leads to, and then looks inside those that must stay.
    fn prune(&mut self, path: &mut Vec<Step>, together: bool) {
        let mut children = Vec::new();
        visit(&mut self.root, path, &mut |tree| match tree {
            Tree::Scalar(_) => {}
            Tree::Map(entries) => children.extend(entries.iter().map(|(key, _)| Step::Key(key.clone()))),
            Tree::List(items) if together => children.extend(items.iter().map(|item| Step::Each(item.kind().into()))),
            Tree::List(items) => children.extend((0..items.len()).map(Step::Item)),
        });
        let mut needed = Vec::new();
        for child in children {
            if self.judge.work > MAX_WORK {
                return;
            }
            // Earlier items have gone or are needed, so the next one stands after those needed.
            let child = if matches!(child, Step::Item(_)) { Step::Item(needed.len()) } else { child };
            if !needed.contains(&child) && !self.remove(path, &child) {
                needed.push(child);
            }
        }
        for child in needed {
            path.push(child);
            self.prune(path, together);
            path.pop();
        }
    }

    fn remove(&mut self, path: &[Step], child: &Step) -> bool {
        let mut is_there = false;
        visit(&mut self.root, path, &mut |tree| visit(tree, std::slice::from_ref(child), &mut |_| is_there = true));
        if !is_there {
            return true;
        }
        let mut smaller = self.root.clone();
        visit(&mut smaller, path, &mut |tree| match (tree, child) {
            (Tree::Map(entries), Step::Key(gone)) => entries.retain(|(key, _)| key != gone),
            (Tree::List(items), Step::Each(kind)) => items.retain(|item| item.kind() != kind),
            (Tree::List(items), Step::Item(index)) if *index < items.len() => drop(items.remove(*index)),
            _ => {}
        });
        let stands = self.judge.is_unchanged(&written(&smaller));
        if stands {
            self.root = smaller;
        }
        stands
    }
}

fn visit(tree: &mut Tree, path: &[Step], found: &mut dyn FnMut(&mut Tree)) {
    let Some((step, rest)) = path.split_first() else { return found(tree) };
    match (tree, step) {
        (Tree::Map(entries), Step::Key(wanted)) => {
            entries.iter_mut().filter(|(key, _)| key == wanted).for_each(|(_, value)| visit(value, rest, found));
        }
        (Tree::List(items), Step::Each(kind)) => {
            items.iter_mut().filter(|item| item.kind() == kind).for_each(|item| visit(item, rest, found));
        }
        (Tree::List(items), Step::Item(index)) => {
            items.get_mut(*index).into_iter().for_each(|item| visit(item, rest, found));
        }
        _ => {}
    }
}
