"""Java and its kin: Maven and Gradle."""
