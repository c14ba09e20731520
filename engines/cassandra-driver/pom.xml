<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.colonnade</groupId>
    <artifactId>colonnade-parent</artifactId>
    <version>0.3.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>colonnade-cassandra-driver</artifactId>
  <description>
    Apache Cassandra's Java driver and its libraries, moved to the package colonnade.shaded. No
    framework finds it there, and a program's own driver or Netty may have any version.
  </description>

  <properties>
    <module.name>colonnade.shaded.driver</module.name>
    <maven.javadoc.skip>true</maven.javadoc.skip>
    <maven.source.skip>true</maven.source.skip>
  </properties>

  <dependencies>
    <!-- Optional, so that the original reaches nobody's class path. -->
    <dependency>
      <groupId>org.apache.cassandra</groupId>
      <artifactId>java-driver-core</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>
  </dependencies>

  <!-- The jar is made early, since other modules compile against it, and only if this POM changed. -->
  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-compile</id>
            <phase>none</phase>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <id>default-jar</id>
            <phase>generate-sources</phase>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <version>3.1.0</version>
        <executions>
          <execution>
            <phase>process-sources</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <exportAntProperties>true</exportAntProperties>
              <target>
                <condition property="isShaded" else="false">
                  <resourceexists>
                    <zipentry zipfile="${project.build.directory}/${project.build.finalName}.jar" name="colonnade/shaded/reference.conf"/>
                  </resourceexists>
                </condition>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <version>3.6.2</version>
        <executions>
          <execution>
            <phase>generate-resources</phase>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <skip>${isShaded}</skip>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <!-- The driver does without the rest: metrics and a native clock. -->
              <artifactSet>
                <includes>
                  <include>org.apache.cassandra:*</include>
                  <include>com.datastax.oss:*</include>
                  <include>com.fasterxml.jackson.core:*</include>
                  <include>com.typesafe:*</include>
                  <include>io.netty:*</include>
                  <include>org.reactivestreams:*</include>
                </includes>
              </artifactSet>
              <relocations>
                <relocation>
                  <rawString>true</rawString>
                  <pattern>^reference\.conf$</pattern>
                  <shadedPattern>colonnade/shaded/reference.conf</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>com.datastax.</pattern>
                  <shadedPattern>colonnade.shaded.com.datastax.</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>com.fasterxml.</pattern>
                  <shadedPattern>colonnade.shaded.com.fasterxml.</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>com.typesafe.</pattern>
                  <shadedPattern>colonnade.shaded.com.typesafe.</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>io.netty.</pattern>
                  <shadedPattern>colonnade.shaded.io.netty.</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.reactivestreams.</pattern>
                  <shadedPattern>colonnade.shaded.org.reactivestreams.</shadedPattern>
                </relocation>
              </relocations>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>META-INF/DEPENDENCIES</exclude>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                    <exclude>META-INF/io.netty.versions.properties</exclude>
                    <exclude>META-INF/native-image/**</exclude>
                    <exclude>META-INF/services/**</exclude>
                    <exclude>META-INF/versions/**</exclude>
                    <exclude>*.spec</exclude>
                  </excludes>
                </filter>
              </filters>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                  <manifestEntries>
                    <Automatic-Module-Name>${module.name}</Automatic-Module-Name>
                  </manifestEntries>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                  <resource>META-INF/LICENSE</resource>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                  <resource>META-INF/NOTICE</resource>
                </transformer>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
