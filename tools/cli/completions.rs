//! `shale completions`: scripts that make a shell complete commands and flags.

use shale_ir::spelling;

use super::flags::{Arguments, Section};
use super::{COMMANDS, Command, Failure, Session, output};

pub(super) const COMMAND: Command = Command {
    name: "completions",
    summary: "Print the script that completes commands and flags in a shell",
    operands: "bash|zsh|fish|powershell",
    examples: &["completions bash > ~/.local/share/bash-completion/completions/shale"],
    sections: |_| Vec::new(),
    run,
};

/// A script, in which `CASES` stands for one `case` a command.
struct Shell {
    name: &'static str,
    script: &'static str,
    case: &'static str,
}

const SHELLS: &[Shell] = &[
    Shell {
        name: "bash",
        script: r#"_PROGRAM() {
  local word=${COMP_WORDS[COMP_CWORD]} known=
  if ((COMP_CWORD == 1)); then
    known='COMMANDS'
  elif [[ $word == -* ]]; then
    case ${COMP_WORDS[1]} in
CASES    esac
  fi
  COMPREPLY=($(compgen -W "$known" -- "$word"))
}
complete -o default -F _PROGRAM PROGRAM
"#,
        case: "      COMMAND) known='FLAGS' ;;\n",
    },
    Shell {
        name: "zsh",
        script: r#"#compdef PROGRAM
if ((CURRENT == 2)); then
  compadd -- COMMANDS
elif [[ $PREFIX == -* ]]; then
  case $words[2] in
CASES  esac
else
  _files
fi
"#,
        case: "    COMMAND) compadd -- FLAGS ;;\n",
    },
    Shell {
        name: "fish",
        script: "complete -c PROGRAM -f -n __fish_use_subcommand -a 'COMMANDS'\nCASES",
        case: "complete -c PROGRAM -n '__fish_seen_subcommand_from COMMAND; and string match -q -- \"-*\" (commandline -ct)' -a 'FLAGS'\n",
    },
    Shell {
        name: "powershell",
        script: r#"Register-ArgumentCompleter -Native -CommandName PROGRAM -ScriptBlock {
  param($word, $line)
  $parts = $line.CommandElements
  $known = if ($parts.Count -le 1 + [int][bool]$word) { 'COMMANDS' } elseif ($word -like '-*') {
    switch ($parts[1].Value) {
CASES    }
  }
  -split "$known" | Where-Object { $_ -and $_.StartsWith($word) }
}
"#,
        case: "      'COMMAND' { 'FLAGS' }\n",
    },
];

fn run(session: &mut Session, arguments: Arguments) -> Result<(), Failure> {
    let [name] = session.read_arguments(arguments, |_| Ok(false))?[..] else {
        return Err(Failure::Usage(format!(
            "expected one of {}",
            COMMAND.operands
        )));
    };
    let Some(shell) = SHELLS.iter().find(|shell| shell.name == name) else {
        return Err(Failure::Usage(spelling::unknown(
            "shell",
            name,
            SHELLS.iter().map(|shell| shell.name),
        )));
    };
    let case = |command: &Command| {
        let sections = command.all_sections(session.registry);
        let flags: Vec<_> = sections
            .iter()
            .flat_map(Section::names)
            .chain(["--help"])
            .collect();
        shell
            .case
            .replace("COMMAND", command.name)
            .replace("FLAGS", &flags.join(" "))
    };
    let names: Vec<_> = COMMANDS.iter().map(|command| command.name).collect();
    let script = shell.script.replace("COMMANDS", &names.join(" "));
    let script = script.replace("CASES", &COMMANDS.iter().map(case).collect::<String>());
    Ok(output::write(
        "-",
        script.replace("PROGRAM", session.program),
    )?)
}
