#Requires -RunAsAdministrator
<#
.SYNOPSIS
Installs tandem as a Windows service, and starts it.
.DESCRIPTION
The service runs as its own account, NT SERVICE\tandem, and logs to the Application event log.
Its config and data are in C:\ProgramData\tandem, which only it and administrators can read.
Running this again upgrades the program and keeps the config and the data.
.EXAMPLE
.\install-service.ps1 -Program .\tandem.exe
#>
param([Parameter(Mandatory)][string]$Program)
$ErrorActionPreference = 'Stop'

# PowerShell does not stop when a program fails.
function Invoke-Checked([string]$Name, [string[]]$Arguments) {
    & $Name @Arguments | Out-Host
    if ($LASTEXITCODE -ne 0) { throw "$Name failed with exit code $LASTEXITCODE" }
}

$account = 'NT SERVICE\tandem'
$exe = Join-Path $env:ProgramFiles 'tandem\tandem.exe'
$folder = Join-Path $env:ProgramData 'tandem'
$config = Join-Path $folder 'tandem.yaml'
$data = Join-Path $folder 'data'

$installed = Get-Service tandem -ErrorAction SilentlyContinue
if ($installed) { Stop-Service tandem }
New-Item -ItemType Directory -Force -Path (Split-Path $exe), $folder, $data | Out-Null
Copy-Item $Program $exe -Force
if (-not (Test-Path $config)) {
    # With no endpoints, tandem uses the Ollama on this machine.
    Set-Content -Path $config -Encoding Ascii -Value 'listen: 127.0.0.1:8765', 'data: ./data'
}

# Lets the event viewer show tandem's messages as they are.
$source = 'HKLM:\SYSTEM\CurrentControlSet\Services\EventLog\Application\tandem'
New-Item -Path $source -Force | Out-Null
New-ItemProperty -Path $source -Name EventMessageFile -PropertyType ExpandString -Value '%SystemRoot%\System32\EventCreate.exe' -Force | Out-Null
New-ItemProperty -Path $source -Name TypesSupported -PropertyType DWord -Value 7 -Force | Out-Null

if (-not $installed) {
    New-Service -Name tandem -Description 'Tasks and a gateway for local models' -StartupType Automatic `
        -BinaryPathName "`"$exe`" serve --config `"$config`"" | Out-Null
}
Invoke-Checked sc.exe 'config', 'tandem', 'obj=', $account
Invoke-Checked sc.exe 'failure', 'tandem', 'reset=', '3600', 'actions=', 'restart/2000/restart/10000/restart/60000'
Invoke-Checked sc.exe 'failureflag', 'tandem', '1'

# The SIDs are SYSTEM and Administrators, whose names depend on the system's language.
Invoke-Checked icacls.exe $folder, '/inheritance:r', '/grant:r', '*S-1-5-18:(OI)(CI)F', '*S-1-5-32-544:(OI)(CI)F', "${account}:(OI)(CI)RX"
Invoke-Checked icacls.exe $data, '/grant:r', "${account}:(OI)(CI)M"

Start-Service tandem
