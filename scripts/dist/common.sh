# shellcheck shell=sh
# Sourced by a script whose arguments begin with DIR and VERSION. It takes those
# as $out and $version, goes to the top of the checkout, and makes $work.

mkdir -p "$1"
out=$(cd "$1" && pwd) version=$2
shift 2
cd "$(dirname "$0")/../.."
umask 022

if [ -z "$version" ]; then
	if tag=$(git describe --tags --match 'v[0-9]*' 2>/dev/null); then
		version=$(echo "$tag" | sed -E 's/-([0-9]+)-(g[0-9a-f]+)$/+\1.\2/')
	elif commit=$(git rev-parse --short HEAD 2>/dev/null); then
		version=v0.0.0+$(git rev-list --count HEAD).g$commit
	fi
fi
version=${version#v}
case $version in
'' | [!0-9]* | *[!0-9A-Za-z.+-]*)
	echo "\"$version\" is not a version. Give one such as VERSION=v1.2.3 or VERSION=v1.3.0-rc1." >&2
	exit 2
	;;
esac

# Every file bears the time of the commit, and not that of the build.
SOURCE_DATE_EPOCH=${SOURCE_DATE_EPOCH:-$(git log -1 --format=%ct 2>/dev/null || date +%s)}
export SOURCE_DATE_EPOCH

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 1' INT TERM
mkdir "$work/release"

# compile OUTPUT LDFLAGS PACKAGE...
compile() {
	output=$1 ldflags=$2
	shift 2
	go build -trimpath -buildvcs=false -o "$output" \
		-ldflags="-s -w -X github.com/sortie/sortie/pkg/cli.version=v$version $ldflags" "$@"
}
