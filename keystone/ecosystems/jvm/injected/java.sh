# shellcheck shell=sh disable=SC2154
# Hands a `java` that starts Gradle or Maven to that tool's shim. Both take their own options last.

for ks_word; do
  case $ks_word in
    org.gradle.wrapper.GradleWrapperMain | */gradle-wrapper.jar)
      . "$ks_injected/gradle.sh"
      ;;
    org.apache.maven.wrapper.MavenWrapperMain | org.codehaus.plexus.classworlds.launcher.Launcher)
      . "$ks_injected/maven.sh"
      ;;
  esac
done
exec "$ks_program" "$@"
