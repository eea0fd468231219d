//! Reads the steps of a rule. Each is a table with one verb, such as `{ heal = "2d4" }`.

mod changes;

use std::{ops::RangeInclusive, sync::Arc};

use super::{
    formulas::{Formula, Scope, is_reserved, not_a_foe},
    rule::{ActionKeys, Rule, SHARED_KEYS},
    verbs::{needed, row, verb_of},
};
use crate::{
    engine::program::{
        Aim, BlockId, Change, Departure, FormulaId, Group, MOST_REPEATS, Script, Step, Verb, Whom,
    },
    error::{Error, Place, Result},
    scenario::{Many, Node, Spanned, Value, names},
};

/// In one rule, with those of the actions that it uses.
const MOST_STEPS: usize = 1000;
const MOST_NAMED_ROLLS: u16 = 30;

pub(super) struct Reader<'a, G> {
    pub scope: Scope<'a, G>,
    pub script: Script,
    formulas: Vec<Formula<G>>,
    /// The dotted key of the rule.
    key: String,
    /// The other party is simply whoever the owner is fighting, so each attack picks its foe anew.
    pub has_own_target: bool,
    /// Between fights the other party is the owner, until a step picks another.
    pub is_between_fights: bool,
    /// The actions whose steps are being read, the outermost first.
    pub using: Vec<String>,
    steps_read: usize,
}

impl<'a, G: Clone> Reader<'a, G> {
    pub fn new(scope: Scope<'a, G>, place: &Place, key: &str) -> Self {
        let (formulas, using) = Default::default();
        Self {
            scope,
            script: Script::at(place),
            formulas,
            key: key.into(),
            has_own_target: false,
            is_between_fights: false,
            using,
            steps_read: 0,
        }
    }

    pub fn into_rule(self) -> Rule<G> {
        Rule { script: Arc::new(self.script), formulas: self.formulas }
    }

    fn keep(&mut self, formula: Formula<G>) -> FormulaId {
        self.formulas.push(formula);
        self.formulas.len() as FormulaId - 1
    }

    pub fn formula(&mut self, node: &Node, key: &str) -> Result<FormulaId> {
        Ok(self.keep(self.scope.formula(node, &format!("{}.{key}", self.key))?))
    }

    fn roll(&mut self, node: &Node, key: &str) -> Result<FormulaId> {
        Ok(self.keep(self.scope.roll(node, &format!("{}.{key}", self.key))?))
    }

    pub fn add_block(&mut self, steps: Vec<Step>) -> BlockId {
        self.script.blocks.push(steps);
        self.script.blocks.len() as BlockId - 1
    }

    pub fn main_block(&mut self, node: &Node) -> Result<()> {
        self.script.blocks[0] = self.steps(node)?;
        if self.script.blocks[0].is_empty() { Err(node.not_a("one step or more")) } else { Ok(()) }
    }

    /// A name that a step gives to a roll holds to the end of its list.
    fn steps(&mut self, node: &Node) -> Result<Vec<Step>> {
        let named = self.scope.named.len();
        let steps = Error::gather(node.read::<Many<Node>>()?.iter().map(|step| self.guarded_step(step)));
        self.scope.named.truncate(named);
        steps
    }

    fn block(&mut self, node: Option<&Node>) -> Result<BlockId> {
        let steps = node.map_or(Ok(Vec::new()), |node| self.steps(node))?;
        Ok(self.add_block(steps))
    }

    fn guarded_step(&mut self, node: &Node) -> Result<Step> {
        self.steps_read += 1;
        if self.steps_read > MOST_STEPS {
            return Err(
                Error::new(format!("a rule can have {MOST_STEPS} steps at most")).at(&self.script.place)
            );
        }
        if node.table().is_err() {
            return Err(node.not_a("a step, such as { heal = \"1d6\" }"));
        }
        let when = node.get("when").map(|when| self.formula(when, "when")).transpose()?;
        let step = self.step(node)?;
        let Some(when) = when else { return Ok(step) };
        let (then, otherwise) = (self.add_block(vec![step]), self.add_block(Vec::new()));
        Ok(Step { amount: Some(when), verb: Verb::Branch { then, otherwise } })
    }

    fn step(&mut self, node: &Node) -> Result<Step> {
        let (verb, value) = verb_of(node)?;
        let plain = |verb| Ok(Step { amount: None, verb });
        let needed = |key: &str, example: &str| needed(node, key, example);
        let verb = match verb {
            "roll" if node.get("as").is_none() => return self.table(node, value),
            "roll" | "calculate" => {
                let amount = Some(self.roll(value, verb)?);
                return Ok(Step { amount, verb: self.name(&needed("as", "\"result\"")?.read()?)? });
            }
            "if" => {
                let amount = Some(self.keep(self.scope.condition(value, &format!("{}.if", self.key))?));
                let then = self.block(Some(needed("then", "{ heal = 1 }")?));
                return Ok(Step {
                    amount,
                    verb: Verb::Branch { otherwise: self.block(node.get("else"))?, then: then? },
                });
            }
            "test" => {
                if node.get("passed").is_none() {
                    needed("failed", "{ flee = \"self\" }")?;
                }
                let by = node.get("by").map_or(Ok(Whom::Owner), |by| self.whom(by))?;
                let blocks = [self.block(node.get("passed"))?, self.block(node.get("failed"))?];
                return self.test(value, by, needed("against", "15")?, blocks);
            }
            "repeat" if matches!(value.value, Value::Integer(times) if !(1..=MOST_REPEATS).contains(&times)) =>
            {
                return Err(value.not_a(&format!("a number from 1 to {MOST_REPEATS}")));
            }
            "repeat" => Verb::Repeat(self.block(Some(needed("do", "{ attack = \"foe\" }")?))?),
            "each" => {
                let most = node.get("up_to").map(|most| self.roll(most, "up_to")).transpose()?;
                let aim = (value.read()?, node.get("where"), node.get("prefer"));
                return self.each(aim, most, needed("do", "{ heal = 1, to = \"target\" }")?, false);
            }
            "use" => return self.use_action(&value.read()?),
            "add" => Verb::Change(Change::Add, self.cell(node, needed("to", "\"tokens\"")?, Change::Add)?),
            "subtract" => Verb::Change(
                Change::Subtract,
                self.cell(node, needed("from", "\"tokens\"")?, Change::Subtract)?,
            ),
            "set" => {
                let verb = Verb::Change(Change::Set, self.cell(node, value, Change::Set)?);
                return Ok(Step { amount: Some(self.roll(needed("to", "0")?, "to")?), verb });
            }
            "damage" => {
                let kind = self.damage_type(node)?.unwrap_or(0);
                Verb::Damage { to: self.whom(needed("to", "\"foe\", or to = \"self\"")?)?, kind }
            }
            "heal" if node.get("to").is_none() && (!self.scope.is_friendly || self.is_between_fights) => {
                Verb::Heal(Whom::Owner)
            }
            "heal" => Verb::Heal(self.whom(needed("to", "\"target\", or to = \"self\"")?)?),
            "apply" | "remove" if self.own_condition(value).is_some() => {
                return self.switch(node, verb, value);
            }
            "apply" => return self.apply(node, &value.read()?),
            "remove" => {
                let terms = self.scope.game.terms();
                let condition = terms.condition_slot(terms.conditions.find(&value.read()?)?);
                return plain(Verb::Remove {
                    condition,
                    from: self.whom(needed("from", "\"self\", or from = \"foe\"")?)?,
                });
            }
            "attack" => return plain(self.attack(node, value)?),
            "outcome" | "reroll" | "cancel" => return plain(self.change_of_attack(verb, value)?),
            "end_turn" if matches!(value.value, Value::Switch(true)) => return plain(Verb::EndTurn),
            "end_turn" => return Err(value.not_a("true")),
            "lose_turn" => return plain(Verb::LoseTurn(self.whom(value)?)),
            "flee" => return plain(Verb::Leave(self.whom(value)?, Departure::Fled)),
            "defeat" => return plain(Verb::Leave(self.whom(value)?, Departure::Beaten)),
            _ => return plain(Verb::Leave(self.whom(value)?, Departure::Killed)),
        };
        Ok(Step { amount: Some(self.roll(value, verb_of(node)?.0)?), verb })
    }

    fn whom(&self, node: &Node) -> Result<Whom> {
        if self.scope.is_friendly && node.read::<String>().is_ok_and(|word| word == "foe") {
            return Err(not_a_foe().at(&node.place));
        }
        node.read()
    }

    fn name(&mut self, name: &Spanned<String>) -> Result<Verb> {
        let (game, roll) = (self.scope.game, self.script.named_rolls);
        let is_word = name.starts_with(char::is_alphabetic)
            && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
        let is_named = self.scope.named.iter().any(|(earlier, _)| names::fold(earlier) == names::fold(name));
        let is_taken =
            is_named || is_reserved(name) || game.terms().slot(name).is_some() || game.own_name(name).is_ok();
        if !is_word || is_taken {
            return Err(Error::new(format!("`{}` cannot name a roll", name.value))
                .advise("choose one word that has no meaning yet")
                .at(&name.place));
        }
        if roll == MOST_NAMED_ROLLS {
            return Err(
                Error::new(format!("a rule can name {MOST_NAMED_ROLLS} rolls at most")).at(&name.place)
            );
        }
        self.script.named_rolls += 1;
        self.scope.named.push((name.value.clone(), roll));
        Ok(Verb::Name { roll, name: name.value.clone() })
    }

    /// `test` is the id of one of the rulebook's tests, or else a roll. Either is as the roller sees it.
    pub fn test(
        &mut self,
        test: &Node,
        by: Whom,
        against: &Node,
        [passed, failed]: [BlockId; 2],
    ) -> Result<Step> {
        let tests = &self.scope.game.terms().tests;
        let known = test.read::<String>().ok().and_then(|id| tests.position(&id)).map(|at| &tests[at]);
        let theirs = Scope { is_reversed: by == Whom::Other, is_friendly: false, ..self.scope.clone() };
        let roll = theirs.roll(known.map_or(test, |known| &known.roll), &format!("{}.test", self.key));
        let roll = roll.map_err(|error| {
            match names::closest(&test.read::<String>().unwrap_or_default(), tests.ids()) {
                Some(meant) if known.is_none() => error.advise(format!("did you mean the test `{meant}`?")),
                _ => error,
            }
        })?;
        if !roll.has_dice() {
            return Err(Error::new("a test needs dice")
                .advise("give a roll such as \"1d20 + 3\", or the id of a table under [tests]; to compare numbers, use `if`")
                .at(&test.place));
        }
        let fails =
            known.and_then(|known| known.fails_when.as_ref()).map(|when| theirs.formula(when, &self.key));
        let (fails, against) =
            (fails.transpose()?.map(|fails| self.keep(fails)), self.formula(against, "against")?);
        let name = known.map_or_else(String::new, |known| known.name.clone());
        Ok(Step {
            amount: Some(self.keep(roll)),
            verb: Verb::Test { name, by, against, fails, passed, failed },
        })
    }

    fn table(&mut self, node: &Node, roll: &Node) -> Result<Step> {
        let amount = self.roll(roll, "roll")?;
        let formula = &self.formulas[usize::from(amount)];
        let totals = formula
            .names()
            .is_empty()
            .then(|| formula.roll(|_| 0))
            .transpose()?
            .map(|roll| roll.distribution());
        let mut rows: Vec<(RangeInclusive<i64>, BlockId)> = Vec::new();
        for (totals_of_row, steps) in node.table()?.iter().filter_map(|(key, steps)| Some((row(key)?, steps)))
        {
            let refuse =
                |cause: &str| Err(Error::new(cause).advise("correct the row's numbers").at(&steps.key_place));
            if rows.iter().any(|(earlier, _)| {
                earlier.start() <= totals_of_row.end() && totals_of_row.start() <= earlier.end()
            }) {
                return refuse("this row shares a number with an earlier one");
            }
            let is_reached = |totals: &crate::dice::Distribution| {
                totals.iter().any(|(total, chance)| chance > 0.0 && totals_of_row.contains(&total))
            };
            if totals_of_row.is_empty() || totals.as_ref().is_some_and(|totals| !is_reached(totals)) {
                return refuse("the roll never comes to this row");
            }
            rows.push((totals_of_row, self.block(Some(steps))?));
        }
        if rows.is_empty() {
            return Err(Error::new("nothing is done with this roll")
                .advise("name it, with as = \"result\"; or give rows of a table, such as 1-3 = { heal = 1 }")
                .at(&roll.key_place));
        }
        Ok(Step { amount: Some(amount), verb: Verb::Table(rows) })
    }

    /// From here on, the other party is one of this group.
    pub fn aim(&mut self, group: Group, only: Option<&Node>, prefer: Option<&Node>) -> Result<Aim> {
        self.scope.is_friendly = !matches!(group, Group::Foe | Group::FallenFoe);
        let only = only.map(|only| self.formula(only, "where")).transpose()?;
        Ok(Aim { group, only, prefer: prefer.map(|prefer| self.formula(prefer, "prefer")).transpose()? })
    }

    fn each(
        &mut self,
        (group, only, prefer): (Group, Option<&Node>, Option<&Node>),
        most: Option<FormulaId>,
        steps: &Node,
        has_own_target: bool,
    ) -> Result<Step> {
        let outside = (self.scope.is_friendly, std::mem::replace(&mut self.has_own_target, has_own_target));
        let is_between_fights = std::mem::take(&mut self.is_between_fights);
        let verb =
            self.aim(group, only, prefer).and_then(|aim| Ok(Verb::Each(aim, self.block(Some(steps))?)));
        (self.scope.is_friendly, self.has_own_target) = outside;
        self.is_between_fights = is_between_fights;
        Ok(Step { amount: most, verb: verb? })
    }

    /// The steps of another action, on its own target and at no cost.
    fn use_action(&mut self, id: &Spanned<String>) -> Result<Step> {
        let actions = &self.scope.game.terms().actions;
        let action = &actions[actions.find(id)?];
        if self.using.contains(&action.id) {
            let chain = self.using.iter().skip_while(|each| **each != action.id).chain([&action.id]);
            let chain = Vec::from_iter(chain.map(|id| format!("`{id}`"))).join(", then ");
            return Err(Error::new(format!("these actions use each other without end: {chain}"))
                .advise("take one `use` away")
                .at(&id.place));
        }
        let (keys, steps): (ActionKeys, _) =
            (action.read_apart_from(&SHARED_KEYS)?, needed(&action.node, "do", "…")?);
        let own = Scope::outside(self.scope.game);
        let outside = std::mem::replace(&mut self.scope, own);
        self.using.push(action.id.clone());
        let one = self.keep(Formula::number(1, &id.place, "use"));
        let has_own_target = keys.target == Group::Foe && keys.only.is_none() && keys.prefer.is_none();
        let step = self.each(
            (keys.target, keys.only.as_ref(), keys.prefer.as_ref()),
            Some(one),
            steps,
            has_own_target,
        );
        self.using.pop();
        self.scope = outside;
        step
    }
}
