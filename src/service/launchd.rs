//! A launchd agent.

use std::path::{Path, PathBuf};

use anyhow::ensure;

use super::{Manager, Service, Tool, copied_variables, xml};

const LABEL: &str = "yonabe";
const QUARANTINE: &str = "com.apple.quarantine";

pub(super) struct Launchd(PathBuf);

impl Launchd {
    pub(super) fn new(home: &Path) -> Self {
        Self(home.join("Library/LaunchAgents").join(format!("{LABEL}.plist")))
    }
}

impl Manager for Launchd {
    fn file(&self) -> &Path {
        &self.0
    }

    fn define(&self, Service { program, dir, here, environment }: &Service) -> String {
        let [program, dir, here] = [program, dir, here].map(|text| xml(text));
        let entry = |(name, value): &(String, String)| {
            format!("    <key>{}</key>\n    <string>{}</string>\n", xml(name), xml(value))
        };
        let environment: String = environment.iter().map(entry).collect();
        format!(
            r#"<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<!-- Written by `yonabe service install`. -->
<plist version="1.0">
<dict>
  <key>Label</key>
  <string>{LABEL}</string>
  <key>ProgramArguments</key>
  <array>
    <string>{program}</string>
    <string>run</string>
    <string>--dir</string>
    <string>{dir}</string>
  </array>
  <key>WorkingDirectory</key>
  <string>{here}</string>
  <key>EnvironmentVariables</key>
  <dict>
{environment}  </dict>
  <key>RunAtLoad</key>
  <true/>
  <!-- It retries by itself for hours before it fails. After `yonabe stop` it stays stopped. -->
  <key>KeepAlive</key>
  <dict>
    <key>SuccessfulExit</key>
    <false/>
  </dict>
  <key>ThrottleInterval</key>
  <integer>600</integer>
  <!-- It may take a minute to send its last net. -->
  <key>ExitTimeOut</key>
  <integer>90</integer>
  <!-- Any other type is throttled even on an idle machine. The daemon lowers its own priority. -->
  <key>ProcessType</key>
  <string>Interactive</string>
</dict>
</plist>
"#
        )
    }

    fn start(&self, Service { program, .. }: &Service, tool: Tool) -> anyhow::Result<()> {
        // `xattr` fails if the attribute is not there.
        ensure!(
            tool("xattr", &["-p", QUARANTINE, program]).is_err(),
            "macOS has quarantined {program} as a download, and may not start it unattended; \
             if you trust it, run `xattr -d {QUARANTINE}` on it"
        );
        self.forget(tool)?;
        tool("launchctl", &["bootstrap", &domain(tool)?, &self.0.to_string_lossy()]).map(drop)
    }

    fn forget(&self, tool: Tool) -> anyhow::Result<()> {
        let agent = format!("{}/{LABEL}", domain(tool)?);
        if tool("launchctl", &["print", &agent]).is_ok() {
            tool("launchctl", &["bootout", &agent])?;
        }
        Ok(())
    }

    fn advice(&self, service: &Service) -> Vec<String> {
        let privacy = "macOS may keep it out of Desktop, Documents and Downloads, so have the \
                       run and its teacher elsewhere.";
        vec![copied_variables(service), privacy.into()]
    }
}

/// The user's login session.
fn domain(tool: Tool) -> anyhow::Result<String> {
    Ok(format!("gui/{}", tool("id", &["-u"])?))
}
