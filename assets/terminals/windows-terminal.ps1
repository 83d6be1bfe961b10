# Windows Terminal has no command that sends input to a pane, so this presses keys, and only while it is in front.
param([string]$Session, [string]$Text)

$ErrorActionPreference = 'Stop'
if ($Text -notmatch '^[/a-z0-9-]+$') { throw 'SendKeys would read that text as key names' }
Add-Type -AssemblyName System.Windows.Forms
Add-Type -Namespace Forkline -Name Desktop -MemberDefinition @'
[DllImport("user32.dll")] public static extern IntPtr GetForegroundWindow();
[DllImport("user32.dll")] public static extern uint GetWindowThreadProcessId(IntPtr window, out uint owner);
'@

[uint32]$owner = 0
[void][Forkline.Desktop]::GetWindowThreadProcessId([Forkline.Desktop]::GetForegroundWindow(), [ref]$owner)
if ((Get-Process -Id $owner).ProcessName -ne 'WindowsTerminal') { throw 'Windows Terminal is not in front' }
[System.Windows.Forms.SendKeys]::SendWait($Text)
Start-Sleep -Milliseconds 300
[System.Windows.Forms.SendKeys]::SendWait('{ENTER}')
