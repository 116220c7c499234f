//! A task in Windows' Task Scheduler. It is the user's own, and so needs no administrator.

use std::path::{Path, PathBuf};

use anyhow::Context;

use super::{Manager, Service, Tool, xml};

const TASK: &str = "yonabe";

pub(super) struct TaskScheduler {
    /// Windows keeps a copy of its own, and does not read this again.
    file: PathBuf,
    /// As `DOMAIN\name`.
    user: String,
}

impl TaskScheduler {
    pub(super) fn new(config: &Path, user: String) -> Self {
        Self { file: config.join("yonabe").join("task.xml"), user }
    }

    pub(super) fn of_this_user(config: &Path) -> anyhow::Result<Self> {
        let variable = |name| std::env::var(name).with_context(|| format!("cannot read {name}"));
        Ok(Self::new(config, format!(r"{}\{}", variable("USERDOMAIN")?, variable("USERNAME")?)))
    }
}

impl Manager for TaskScheduler {
    fn file(&self) -> &Path {
        &self.file
    }

    /// By default a task is ended after three days, or on battery, and has its disk throttled.
    fn define(&self, Service { program, dir, here, .. }: &Service) -> String {
        // A backslash before the closing quote, as in `D:\`, would escape it.
        let dir = if dir.ends_with('\\') { format!(r"{dir}\") } else { dir.clone() };
        let [program, dir, here, user] = [program, &dir, here, &self.user].map(|text| xml(text));
        format!(
            r#"<?xml version="1.0" ?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <RegistrationInfo>
    <Description>yonabe, training a shogi net. `yonabe service uninstall` removes this.</Description>
  </RegistrationInfo>
  <Triggers>
    <LogonTrigger>
      <UserId>{user}</UserId>
    </LogonTrigger>
  </Triggers>
  <Principals>
    <Principal id="User">
      <UserId>{user}</UserId>
      <LogonType>InteractiveToken</LogonType>
      <RunLevel>LeastPrivilege</RunLevel>
    </Principal>
  </Principals>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <ExecutionTimeLimit>PT0S</ExecutionTimeLimit>
    <Priority>4</Priority>
  </Settings>
  <Actions Context="User">
    <Exec>
      <Command>"{program}"</Command>
      <Arguments>run --no-console --dir "{dir}"</Arguments>
      <WorkingDirectory>{here}</WorkingDirectory>
    </Exec>
  </Actions>
</Task>
"#
        )
    }

    fn start(&self, _: &Service, tool: Tool) -> anyhow::Result<()> {
        tool("schtasks", &["/Create", "/F", "/TN", TASK, "/XML", &self.file.to_string_lossy()])?;
        tool("schtasks", &["/Run", "/TN", TASK]).map(drop)
    }

    fn forget(&self, tool: Tool) -> anyhow::Result<()> {
        if tool("schtasks", &["/Query", "/TN", TASK]).is_ok() {
            tool("schtasks", &["/Delete", "/F", "/TN", TASK])?;
        }
        Ok(())
    }

    fn advice(&self, _: &Service) -> Vec<String> {
        vec![
            "It gets your account's variables and not this window's, so set any secret with `setx`."
                .into(),
            "It works while the screen is locked, but not after you sign out.".into(),
        ]
    }
}
