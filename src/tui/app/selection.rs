//! Which clustering is on screen.

use super::App;
use super::computation::MIN_K;
use crate::analysis::Choice;
use crate::settings::{MAX_K, Method};
use crate::tui::layout::View;

#[derive(Clone, Copy)]
pub struct Selection {
    pub choice: Choice,
    /// Until the user moves, the choice follows the answer.
    pub(super) has_moved: bool,
    /// The choice before the last step, to say what changed.
    pub(super) came_from: Option<Choice>,
    /// The method that the arrows return to from labels and from the groups.
    pub(super) curve: Option<Method>,
}

impl Selection {
    pub fn new(choice: Choice) -> Self {
        Self {
            choice,
            has_moved: false,
            came_from: None,
            curve: None,
        }
    }
}

impl App {
    pub(super) fn follow_answer(&mut self) {
        self.selection = Selection::new(self.selection.choice);
        self.settle_choice();
    }

    /// Follows the answer, or keeps to the nearest choice that still exists.
    pub(super) fn settle_choice(&mut self) {
        let choices = self.computation.choices();
        let present = self.selection.choice;
        // The groups have no nearest k: other settings may find others, or a k that matches them.
        if matches!(present, Choice::Found(Method::Groups, _)) && !choices.contains(&present) {
            self.selection = Selection::new(present);
        }
        if let Some(outcome) = self.outcome()
            && !self.selection.has_moved
        {
            self.selection.choice = outcome.answer().choice;
            return;
        }
        let steps = self.steps();
        let choices = if steps.is_empty() { choices } else { steps };
        let after = choices.partition_point(|&choice| choice <= present);
        self.selection.choice = choices[after.saturating_sub(1)];
    }

    pub(super) fn step_k(&mut self, step: isize) {
        let present = self.selection.choice;
        let choices = self.steps();
        let at = choices.partition_point(|&choice| choice < present);
        if let Some(&next) = at.checked_add_signed(step).and_then(|at| choices.get(at)) {
            return self.move_to(next);
        }
        if let Choice::Found(method, k) = present
            && method != Method::Groups
        {
            let next_k = k.saturating_add_signed(step);
            if (MIN_K..=self.computation.max_k()).contains(&next_k) {
                self.computation.reached.insert((method, next_k));
                return self.move_to(Choice::Found(method, next_k));
            }
        }
        self.say(self.why_no_step(step));
    }

    pub(super) fn move_to(&mut self, choice: Choice) {
        self.selection = Selection {
            choice,
            has_moved: true,
            came_from: Some(self.selection.choice),
            curve: Some(self.method()),
        };
        if self.computation.passed_over(choice).is_some() {
            self.resume_analysis();
        }
        // Nothing else in this view shows k.
        if self.arrangement.view == View::Columns
            && let Some(clustering) = self.clustering()
        {
            self.say(format!("Now at {}.", clustering.title()));
        }
    }

    fn why_no_step(&self, step: isize) -> String {
        let is_upward = step > 0;
        match self.selection.choice {
            Choice::Found(Method::Groups, _) => {
                "The gaps decide how many groups there are, so they take no other k.".to_owned()
            }
            Choice::Found(_, MAX_K) if is_upward => format!("{MAX_K} is the limit for k."),
            Choice::Found(_, k) if is_upward => {
                format!("There are only {k} distinct rows, so k stops here.")
            }
            Choice::Found(..) => format!("One cluster has no silhouette, so k starts at {MIN_K}."),
            Choice::Given(_) if is_upward => format!(
                "That is the last labelling. K adds {} beside it.",
                self.method().title()
            ),
            Choice::Given(_) => "That is the first labelling.".to_owned(),
        }
    }
}
