//! Checks a breakpoint's condition when it is set, so that a typing mistake does not wait for the
//! first hit. A *hit* is the record of the event that the condition is asked about.
//!
//! The condition is read, and not run: there is no hit yet, and a trial could print, or change the
//! variables that a closure has captured.

use flatsat_base::{Error, Result, refuse};
use flatsat_executive::subscriptions::Hit;
use flatsat_executive::{Callback, Simulation};
use rhai::{AST, ASTNode, Expr, FnCallExpr, Module, Stmt};

/// The functions that Rhai's evaluator has built in, and that are therefore not registered.
const KEYWORD_FUNCTIONS: [&str; 9] = [
    "Fn",
    "call",
    "curry",
    "debug",
    "is_def_fn",
    "is_def_var",
    "is_shared",
    "print",
    "type_of",
];

/// Compiles and checks a breakpoint's condition, which is a Rhai expression that can use `hit`.
pub fn compile_condition(simulation: &Simulation, expression: &str) -> Result<Callback> {
    let scripts = &simulation.scripts;
    let condition = scripts.compile_function("the condition", "hit", expression)?;
    check_condition(simulation, &condition)?;
    Ok(condition)
}

/// Refuses a condition that names a function, a variable, a field of the hit or a path that does
/// not exist, or that plainly gives neither true nor false.
pub fn check_condition(simulation: &Simulation, condition: &Callback) -> Result<()> {
    let Some(definition) = condition.definition() else {
        return Ok(());
    };
    let parameters: Vec<String> = definition
        .params
        .iter()
        .map(|name| name.to_string())
        .collect();
    let mut checker = Checker {
        simulation,
        script_functions: condition.script_functions_in_reach(),
        // A closure's parameters begin with the variables that it has captured.
        has_captures: parameters.len() > 1,
        hit: parameters.last().cloned(),
        variables: parameters,
    };
    let mut functions = Module::new();
    functions.set_script_fn(definition.clone());

    let mut checked = Ok(());
    let mut last_statement = None;
    AST::new([], functions).walk(&mut |path| {
        if let [ASTNode::Stmt(statement)] = path {
            last_statement = Some((*statement).clone());
        }
        if let Some(node) = path.last() {
            checked = checker.check(node);
        }
        checked.is_ok()
    });
    checked
        .and_then(|()| check_result(last_statement.as_ref()))
        .map_err(|error| condition.blame(error))
}

/// The last statement gives the condition's value.
fn check_result(last_statement: Option<&Stmt>) -> Result<()> {
    let advice = match last_statement {
        None => "this one is empty",
        Some(Stmt::Assignment(..)) => "compare with `==`, not `=`",
        Some(Stmt::FnCall(call, _)) if call.name == "peek" => "compare what `peek` gives",
        Some(Stmt::Expr(value)) => match &**value {
            Expr::FnCall(call, _) if call.name == "peek" => "compare what `peek` gives",
            Expr::IntegerConstant(..) | Expr::FloatConstant(..) | Expr::StringConstant(..) => {
                "this one is a number or text"
            }
            _ => return Ok(()),
        },
        Some(_) => return Ok(()),
    };
    refuse!("a condition must give true or false: {advice}")
}

struct Checker<'a> {
    simulation: &'a Simulation,
    script_functions: Vec<String>,
    has_captures: bool,
    /// The name of the parameter that is the hit, until another variable takes that name.
    hit: Option<String>,
    /// The parameters, and the variables that have been declared so far.
    variables: Vec<String>,
}

impl Checker<'_> {
    fn check(&mut self, node: &ASTNode) -> Result<()> {
        match node {
            ASTNode::Stmt(Stmt::Var(declaration, ..)) => self.declare(&declaration.0.name),
            ASTNode::Stmt(Stmt::For(parts, _)) => {
                self.declare(&parts.0.name);
                if let Some(counter) = &parts.1 {
                    self.declare(&counter.name);
                }
            }
            ASTNode::Stmt(Stmt::TryCatch(flow, _)) => {
                if let Expr::Variable(caught, ..) = &flow.expr {
                    self.declare(&caught.1);
                }
            }
            ASTNode::Stmt(Stmt::FnCall(call, _)) | ASTNode::Expr(Expr::FnCall(call, _)) => {
                self.check_function(call)?;
                self.check_peeked_path(call)?;
            }
            // A captured map may have a closure under any name.
            ASTNode::Expr(Expr::MethodCall(call, _)) if !self.has_captures => {
                self.check_function(call)?;
            }
            ASTNode::Expr(Expr::Variable(variable, ..)) if variable.2.is_empty() => {
                self.check_variable(&variable.1)?;
            }
            ASTNode::Expr(Expr::Dot(chain, ..)) => self.check_field(&chain.lhs, &chain.rhs)?,
            _ => {}
        }
        Ok(())
    }

    fn declare(&mut self, name: &str) {
        self.hit.take_if(|hit| hit == name);
        self.variables.push(name.into());
    }

    /// Whether a script has defined a name. A variable can hold a function, and a function's name
    /// can be used as a value.
    fn is_defined(&self, name: &str) -> bool {
        let mut names = self.variables.iter().chain(&self.script_functions);
        names.any(|known| known == name)
    }

    fn check_variable(&self, name: &str) -> Result<()> {
        if self.is_defined(name) {
            return Ok(());
        }
        let unknown = Error::unknown("variable", name, &self.variables);
        refuse!("{unknown}; the craft's variables are read with `peek(\"PATH\")`")
    }

    fn check_function(&self, call: &FnCallExpr) -> Result<()> {
        let name = call.name.as_str();
        let is_operator = !name.starts_with(|first: char| first.is_alphabetic() || first == '_');
        if is_operator
            || call.is_qualified()
            || self.is_defined(name)
            || KEYWORD_FUNCTIONS.contains(&name)
        {
            return Ok(());
        }
        let includes_standard_library = true;
        let mut known = self.simulation.scripts.engine().collect_fn_metadata(
            None,
            |function| Some(function.metadata.name.to_string()),
            includes_standard_library,
        );
        if known.iter().any(|known| known == name) {
            return Ok(());
        }
        known.extend(self.script_functions.iter().cloned());
        // Rhai's order changes from run to run, and of equally near names the first is suggested.
        known.sort();
        Err(Error::unknown("function", name, known))
    }

    fn check_peeked_path(&self, call: &FnCallExpr) -> Result<()> {
        if call.name == "peek"
            && !call.is_qualified()
            && let [Expr::StringConstant(path, _)] = &call.args[..]
        {
            // A condition is evaluated outside any assembly that a script is building now.
            let absolute_path = format!("/{}", path.trim().trim_start_matches('/'));
            self.simulation.craft.handle(&absolute_path)?;
        }
        Ok(())
    }

    /// Checks `owner.rest`, if the owner is the hit and the rest begins with a field.
    fn check_field(&self, owner: &Expr, rest: &Expr) -> Result<()> {
        let first_link = match rest {
            Expr::Dot(chain, ..) | Expr::Index(chain, ..) => &chain.lhs,
            only_link => only_link,
        };
        if let Expr::Variable(variable, ..) = owner
            && self.hit.as_deref() == Some(variable.1.as_str())
            && let Expr::Property(property, _) = first_link
        {
            let name = property.2.as_str();
            let fields = Hit::field_names(&self.simulation.craft.directory());
            if !fields.contains(&name) {
                return Err(Error::unknown("field", name, fields));
            }
        }
        Ok(())
    }
}
