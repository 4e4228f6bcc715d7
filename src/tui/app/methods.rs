//! Which method's k the arrows step through.

use clap::ValueEnum;

use super::App;
use super::computation::MIN_K;
use crate::analysis::Choice;
use crate::settings::Method;
use crate::tui::layout::curve_of;

impl App {
    /// The method whose k are on the chart. Never the groups.
    pub fn method(&self) -> Method {
        curve_of(self.selection.choice)
            .or(self.selection.curve)
            .unwrap_or(self.computation.method())
    }

    /// What the arrows step through: the labellings, the groups and one method's k.
    pub fn steps(&self) -> Vec<Choice> {
        let method = self.method();
        let mut steps = self.computation.choices();
        steps.retain(|&choice| curve_of(choice).is_none_or(|other| other == method));
        steps
    }

    /// Goes to the same k under the next method that can work. The other methods' results stay.
    pub(super) fn next_method(&mut self) {
        if !self.settings().finds_clusters() {
            return self.toggle_method();
        }
        let metric = self.computation.metric();
        let present = self.method();
        let mut methods = Method::value_variants().to_vec();
        methods.retain(|&method| method != Method::Groups && method.works_under(metric));
        let later = methods.iter().find(|&&method| method > present);
        let method = *later.unwrap_or(&methods[0]);
        let k = match self.selection.choice {
            Choice::Found(_, k) => k,
            Choice::Given(_) => self.clustering().map_or(MIN_K, |given| given.k()),
        };
        let k = k.min(self.computation.max_k()).max(MIN_K);
        self.move_to(Choice::Found(method, k));
        if self.computation.include(method, k) {
            self.resume_analysis();
        }
        self.say(format!(
            "Method: {}. t sets the methods side by side.",
            method.title()
        ));
    }

    /// Keeps the k on screen when the settings change. A method that was only the sweep's, or that no
    /// longer fits, gives way to the sweep's new one. Tells whether there is more to compute for it.
    pub(super) fn carry_over(&mut self, earlier_sweep: Method) -> bool {
        let metric = self.computation.metric();
        let fits = |method: Method| method.works_under(metric);
        self.computation.extra.retain(|&(method, _)| fits(method));
        self.computation.reached.retain(|&(method, _)| fits(method));
        let present = curve_of(self.selection.choice);
        let Some(mut method) = present.or(self.selection.curve) else {
            return false;
        };
        if method == earlier_sweep || !fits(method) {
            method = self.computation.method();
        }
        self.selection.curve = Some(method);
        let mut k = MIN_K;
        if let Choice::Found(_, shown) = self.selection.choice
            && present.is_some()
        {
            k = shown;
            self.selection.choice = Choice::Found(method, k);
        } else if method == self.computation.method() {
            return false;
        }
        self.selection.has_moved && self.computation.include(method, k)
    }
}
