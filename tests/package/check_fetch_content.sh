#!/bin/bash
# Builds the sample hosts with FetchContent, from this checkout's last commit. That builds all of
# hone with the host's compiler and takes minutes, so CTest doesn't run it.
# Usage: check_fetch_content.sh C-COMPILER C++-COMPILER
source "$(dirname "$0")/common.sh"

run_hosts "$1" "$2" -DHONE_GIT_URL="file://$checkout" \
  -DHONE_GIT_TAG="$(git -C "$checkout" rev-parse HEAD)"
