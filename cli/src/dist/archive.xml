<?xml version="1.0" encoding="UTF-8"?>
<!-- What assembly.xml laid out, without the cache of this machine, and with the manual and the samples. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>archive</id>
  <formats>
    <format>tar.gz</format>
  </formats>
  <fileSets>
    <fileSet>
      <directory>${project.build.directory}/colonnade/bin</directory>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
    </fileSet>
    <fileSet>
      <directory>${project.build.directory}/colonnade/lib</directory>
      <outputDirectory>lib</outputDirectory>
    </fileSet>
    <fileSet>
      <directory>${project.parent.basedir}</directory>
      <outputDirectory>.</outputDirectory>
      <includes>
        <include>*.md</include>
        <include>docs/**</include>
        <include>samples/**</include>
      </includes>
      <excludes>
        <exclude>samples/target/**</exclude>
        <exclude>samples/pom.xml</exclude>
        <exclude>samples/service/target/**</exclude>
      </excludes>
    </fileSet>
  </fileSets>
</assembly>
