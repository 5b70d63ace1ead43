#!/usr/bin/env bash
# The C# binding on .NET and Mono, its NuGet package, its sample and the C# in the docs.
set -euo pipefail
. .ci/lib.sh
. .ci/native.sh
. .ci/boxes.sh

# Debian's Mono cannot index a ReadOnlySpan from code that Roslyn compiled. This one, like Unity's, can.
mono=$(conda_env mono mono=6.12)/bin/mono
DOTNET_ROOT=$(conda_env dotnet dotnet-sdk=10)/lib/dotnet
# Nothing comes from NuGet: the older SDK holds .NET Standard's reference pack, which the newer would download.
standard=$(conda_env dotnet-8 dotnet-sdk=8)/lib/dotnet/packs/NETStandard.Library.Ref
ln -sfn "$standard" "$DOTNET_ROOT/packs/NETStandard.Library.Ref"
export DOTNET_ROOT PATH=$DOTNET_ROOT:$PATH NUGET_PACKAGES=$WORK/nuget NuGetAudit=false
export DOTNET_NOLOGO=1 DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1
export DOTNET_GENERATE_ASPNET_CERTIFICATE=false DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 LC_ALL=C.UTF-8
feed=$WORK/feed
mkdir "$feed"
offline=(--configuration Release --source "$feed" --disable-build-servers --verbosity quiet -maxcpucount:1)

quick_release_builds
dotnet build bindings/dotnet "${offline[@]}"
bin=target/dotnet/bin
dotnet "$bin"/Tests/release_net10.0/Tests.dll . "$WORK/boxes.txt" "${BOXES_INPUT[@]}"
"$mono" "$bin"/Tests/release_netstandard2.1/Tests.dll . "$WORK/boxes.txt" "${BOXES_INPUT[@]}"

echo "Unity's Linux plugin is the library that those tests ran"
cp -r bindings/unity "$WORK"
cmp "$(bindings/build-unity-plugin.sh linux "$WORK/unity")" "$bin"/Tests/release_netstandard2.1/libhaarboost.so

echo "A new project takes the package from a folder, and runs the sample"
dotnet pack bindings/dotnet/HaarBoost --output "$feed" "${offline[@]}"
app=$WORK/app
dotnet new console --output "$app" --no-restore --no-update-check >/dev/null
dotnet add "$app" package HaarBoost --source "$feed" >/dev/null
cp bindings/dotnet/Sample/*.cs "$app"
dotnet build "$app" --output "$app/out" "${offline[@]}"
(cd "$WORK" && app/out/app photo.ppm && app/out/app) | tee "$WORK/sample.txt"
grep -q '^photo.ppm: face' "$WORK/sample.txt"
[ "$(grep -c '^found ring' "$WORK/sample.txt")" -ge 3 ]

# compile OUTPUT ARGUMENT... compiles as Unity does: C# 9 against .NET Standard 2.1.
compile() {
  dotnet "$DOTNET_ROOT"/sdk/*/Roslyn/bincore/csc.dll -nologo -langversion:9 -nullable -warnaserror -nostdlib \
    -reference:"$(echo "$standard"/*/ref/netstandard2.1/netstandard.dll)" -out:"$WORK/$1" "${@:2}"
}

echo "On iOS the imports name the player itself"
compile ios.dll -target:library -unsafe -define:UNITY_IOS -recurse:'bindings/unity/Runtime/Managed/*.cs'
grep -q __Internal "$WORK/ios.dll"

echo "The C# in the docs compiles"
references=(-reference:"$bin"/Tests/release_netstandard2.1/{HaarBoost.Managed,Tests}.dll)
mkdir "$WORK/docs"
awk -v to="$WORK/docs/" '
  /^ *```/ { name = FILENAME; gsub("[./]", "_", name); file = /```(csharp|cs)$/ ? to name "." FNR ".cs" : ""; next }
  file { print > file }' ./*.md docs/*.md
for snippet in "$WORK"/docs/*.cs; do
  # Statements at the top level make a program, and declarations alone a library.
  compile snippet.dll -target:library "${references[@]}" "$snippet" >/dev/null ||
    compile snippet.exe "${references[@]}" "$snippet"
done
