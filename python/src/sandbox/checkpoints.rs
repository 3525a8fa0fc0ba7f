//! Makes the user's code interruptible on wasm, where RustPython never looks for signals.
//!
//! Each turn of a loop and each call of a function begins with a call that asks the host for an interrupt.

use rustpython_vm::compiler::ast::visitor::transformer::{self, Transformer};
use rustpython_vm::compiler::ast::{self, Expr, Stmt};

/// A builtin, which `_gradbook_sandbox` provides.
const CHECKPOINT: &str = "__checkpoint__";

pub fn insert_checkpoints(module: &mut ast::ModModule) {
    Inserter.visit_body(&mut module.body);
}

/// The call of [`CHECKPOINT`], which tracebacks show at `$range`. A macro, since RustPython does not export the type.
macro_rules! call_at {
    ($range:expr) => {{
        let range = $range;
        let (id, ctx) = (ast::name::Name::new_static(CHECKPOINT), ast::ExprContext::Load);
        let func = Box::new(Expr::Name(ast::ExprName { node_index: Default::default(), range, id, ctx }));
        let arguments =
            ast::Arguments { node_index: Default::default(), range, args: Box::new([]), keywords: Box::new([]) };
        Expr::Call(ast::ExprCall { node_index: Default::default(), range, func, arguments })
    }};
}

struct Inserter;

impl Transformer for Inserter {
    fn visit_stmt(&self, statement: &mut Stmt) {
        transformer::walk_stmt(self, statement);
        let (body, range) = match statement {
            Stmt::For(ast::StmtFor { body, range, .. }) | Stmt::While(ast::StmtWhile { body, range, .. }) => {
                (body, range.sub_end(range.len()))
            }
            Stmt::FunctionDef(ast::StmtFunctionDef { body, name, .. }) => (body, name.range),
            _ => return,
        };
        // A docstring must stay first.
        let is_docstring = matches!(body.first(), Some(Stmt::Expr(first)) if first.value.is_string_literal_expr());
        let call = ast::StmtExpr { node_index: Default::default(), range, value: Box::new(call_at!(range)) };
        body.insert(usize::from(is_docstring), Stmt::Expr(call));
    }

    /// The call gives True, so it can be a condition.
    fn visit_comprehension(&self, comprehension: &mut ast::Comprehension) {
        transformer::walk_comprehension(self, comprehension);
        comprehension.ifs.insert(0, call_at!(comprehension.range));
    }
}
