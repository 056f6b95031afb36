//! Compiles the functions of a kind's definition, once that has been read.
//!
//! A *kind* is a type of element, and its *definition* is the map that a script gives to
//! `define_element`. The element's functions keep their state in the fields of `this`.

use std::sync::Arc;

use flatsat_kernel::Engine;

use super::{Definition, REGISTERS};
use crate::scripted::compiler::{Compiler, Program};
use crate::scripted::function::ElementFunction;
use crate::scripting::{Obstacle, Scripts};

impl Definition {
    /// Compiles the functions that can be compiled, or none if `engine` is the interpreter.
    pub fn compile(&mut self, kind: &str, scripts: &Arc<Scripts>, engine: Engine) -> Program {
        // Each function with its path in the definition, under which `--stats` lists it.
        let mut functions: Vec<(String, Option<&mut ElementFunction>)> = vec![
            ("start".into(), self.start.as_mut()),
            ("reset".into(), self.reset.as_mut()),
            ("poked".into(), self.poked.as_mut()),
        ];
        for (port, handlers) in self.ports.iter().zip(&mut self.handlers) {
            functions.push((format!("{}.receive", port.name), handlers.receive.as_mut()));
            functions.push((format!("{}.read", port.name), handlers.read.as_mut()));
            functions.push((format!("{}.write", port.name), handlers.write.as_mut()));
        }
        for register in &mut self.registers {
            let name = &register.name;
            functions.push((format!("{REGISTERS}.{name}.read"), register.read.as_mut()));
            functions.push((format!("{REGISTERS}.{name}.write"), register.write.as_mut()));
        }
        for (name, function) in self.names.timers.iter().zip(&mut self.timers) {
            functions.push((format!("timers.{name}"), Some(function)));
        }
        if let Some(bus_port) = &mut self.bus_port {
            let port_type = bus_port.port_type;
            for (signature, function) in port_type.functions.iter().zip(&mut bus_port.functions) {
                let name = format!("{}.{}", port_type.key, signature.name);
                functions.push((name, function.as_mut()));
            }
        }
        if let Some(continuous) = &mut self.continuous {
            functions.extend([
                ("continuous.rates".into(), Some(&mut continuous.rates)),
                ("continuous.crossing".into(), continuous.crossing.as_mut()),
                ("continuous.crossed".into(), continuous.crossed.as_mut()),
                ("continuous.stepped".into(), continuous.stepped.as_mut()),
            ]);
        }

        let mut compiler = Compiler::new(scripts, &self.names, &self.fields);
        for (path, function) in functions {
            let Some(function) = function else {
                continue;
            };
            let obstacle = match engine {
                Engine::Interpreter => Obstacle::new("`--engine interpreter`", None),
                _ => function.compile(&mut compiler),
            };
            let name = format!("{kind}.{path}");
            function.interpreted = Some(scripts.interpreted_functions.record(&name, obstacle));
            function.find_changed_variables(&self.variables);
        }
        compiler.finish()
    }
}
